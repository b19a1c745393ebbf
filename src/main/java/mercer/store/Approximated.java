package mercer.store;

import java.io.Serializable;
import java.util.List;
import mercer.approx.ApproximateFit;
import mercer.exact.NoiseField;
import org.jspecify.annotations.Nullable;

/**
 * All that an approximate model knows beyond its params.
 *
 * @param widths the number of inputs in each feature column
 * @param seconds the time that learning and solving took
 * @param field none if the noise is constant; otherwise the rows were weighed by it
 */
public record Approximated(
    ApproximateFit fit, List<Integer> widths, double seconds, @Nullable NoiseField field)
    implements Serializable {}
