package mercer.learn;

import java.io.Serializable;

/**
 * How the last stage of learning went.
 *
 * @param rows the rows whose evidence was maximised
 * @param blocks the independent blocks that they were cut into
 */
public record LearningReport(StopReason stopReason, int iterations, int rows, int blocks)
    implements Serializable {}
