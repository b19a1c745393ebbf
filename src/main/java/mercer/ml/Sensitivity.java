package mercer.ml;

import java.io.Serializable;
import java.util.List;

/**
 * How a model's prediction depends on each input, where the inputs are independent and uniform
 * within their bounds.
 *
 * @param indices one for each input, in the model's order
 * @param mainEffects those of the 24 inputs that matter most, in that order
 * @param variance that of the prediction within the bounds
 * @param samples the quasi-random points; the model was evaluated two more times than it has inputs
 *     for each
 * @param fromDraws whether the errors and bands come from posterior draws. Otherwise the errors are
 *     those of sampling alone, and a band is the model's mean uncertainty, which is wider than that
 *     of an average, or has no width if it has no variance.
 */
public record Sensitivity(
    List<Index> indices,
    List<MainEffect> mainEffects,
    double variance,
    int samples,
    boolean fromDraws)
    implements Serializable {

  /**
   * An input's Sobol indices, with their standard errors.
   *
   * @param firstOrder the share of the variance that it causes alone
   * @param total the share that it has any part in
   */
  public record Index(
      String input, double firstOrder, double firstOrderError, double total, double totalError)
      implements Serializable {}

  /**
   * The prediction along one input, averaged over the others.
   *
   * @param dated whether the input is a date or a time
   */
  public record MainEffect(String input, boolean dated, List<Point> points)
      implements Serializable {}

  /**
   * A point of a main effect, with its 95% band.
   *
   * @param value a number, which for a time is in days since 1970, or the text of a category
   */
  public record Point(Serializable value, double mean, double lower, double upper)
      implements Serializable {}
}
