package mercer.ml;

import java.io.Serializable;
import java.util.EnumSet;
import java.util.Set;
import mercer.frame.InvalidRows;
import mercer.frame.Output;
import mercer.frame.Scorer;

/**
 * What a Gaussian process is asked for, besides its mean.
 *
 * @param leftOut whether the batch is of training rows, each to be scored without itself
 * @param strict whether a key with no model is an error
 */
record Need(
    boolean variance, boolean meanSlopes, boolean varianceSlopes, boolean leftOut, boolean strict)
    implements Serializable {

  static final Need MEAN = new Need(false, false, false, false, true);
  static final Need VARIANCE = new Need(true, false, false, false, true);

  /**
   * For one of a scorer's outputs, and all that come before it. The mean of a log-normal label
   * depends on its variance.
   */
  static Need of(Scorer scorer, Output last) {
    Set<Output> wanted = EnumSet.range(Output.MEAN, last);
    wanted.retainAll(scorer.outputs().keySet());
    boolean log = scorer.roles().log();
    boolean meanSlopes =
        wanted.contains(Output.GRADIENT) || wanted.contains(Output.VARIANCE_GRADIENT);
    return new Need(
        log || !EnumSet.of(Output.MEAN, Output.GRADIENT).containsAll(wanted),
        meanSlopes,
        wanted.contains(Output.VARIANCE_GRADIENT) || (log && meanSlopes),
        scorer.outputs().containsKey(Output.RESIDUAL),
        scorer.roles().invalidRows() == InvalidRows.ERROR);
  }

  /** Whether an exact fit must have its factor at hand. */
  boolean factor() {
    return variance && !leftOut;
  }
}
