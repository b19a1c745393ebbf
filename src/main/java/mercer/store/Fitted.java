package mercer.store;

import java.io.Serializable;
import java.util.List;
import mercer.exact.ExactFit;
import mercer.learn.LearningReport;

/**
 * All that a model knows beyond its params and its factor.
 *
 * @param widths the number of inputs in each feature column
 * @param solver the one that was used
 * @param seconds the time that learning and solving took
 */
public record Fitted(
    ExactFit fit, List<Integer> widths, String solver, LearningReport learning, double seconds)
    implements Serializable {}
