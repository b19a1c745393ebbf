package mercer.learn;

import java.io.Serializable;
import mercer.kernel.Kernel;

/** A kernel with its values, and the noise variance that all rows share. */
public record Hyperparameters(Kernel kernel, double noiseVariance) implements Serializable {}
