package mercer.store;

import java.io.Serializable;
import java.util.List;
import mercer.exact.ExactFit;
import mercer.exact.NoiseField;
import mercer.learn.LearningReport;
import org.jspecify.annotations.Nullable;

/**
 * All that a model knows beyond its params and its factor.
 *
 * @param widths the number of inputs in each feature column
 * @param solver the one that was used
 * @param seconds the time that learning and solving took
 * @param field none if the noise is constant; otherwise the rows are weighed by it
 */
public record Fitted(
    ExactFit fit,
    List<Integer> widths,
    String solver,
    LearningReport learning,
    double seconds,
    @Nullable NoiseField field)
    implements Serializable {}
