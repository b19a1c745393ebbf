package mercer.kernel;

import java.util.List;

/**
 * The kernels that learning chooses from.
 *
 * @param kernels the first is the choice when nothing is learned
 * @param ifNoiseFree costlier ones, worth a try where the others all find almost no noise
 */
public record Candidates(List<Kernel> kernels, List<Kernel> ifNoiseFree) {}
