package mercer.store;

import java.io.Serializable;
import java.util.List;
import mercer.approx.ApproximateFit;

/**
 * All that an approximate model knows beyond its params.
 *
 * @param widths the number of inputs in each feature column
 * @param seconds the time that learning and solving took
 */
public record Approximated(ApproximateFit fit, List<Integer> widths, double seconds)
    implements Serializable {}
