package mercer.ml;

import org.apache.spark.ml.param.BooleanParam;
import org.apache.spark.ml.param.DoubleParam;
import org.apache.spark.ml.param.IntParam;
import org.apache.spark.ml.param.Param;
import org.apache.spark.ml.param.StringArrayParam;

/**
 * The params of a Gaussian process fit. A model keeps them as they were given; what was learned is
 * in its {@link GaussianProcessModel#summary summary}.
 *
 * @param <T> the stage itself, which setters return
 */
public interface GaussianProcessParams<T extends GaussianProcessParams<T>>
    extends ScoringParams<T>, SolverParams {

  @Override
  default Param<String> solver() {
    return ParamChecks.oneOf(
        this,
        "solver",
        "How the posterior is computed.",
        "auto",
        "exact",
        "driver",
        "distributed",
        "neighbors",
        "inducing");
  }

  /** The neighbours of each query; 0 chooses their number on held-out rows. */
  default IntParam numNeighbors() {
    return ParamChecks.size(
        this,
        "numNeighbors",
        "The neighbours of each query; 0 chooses their number on held-out rows.",
        5000);
  }

  default int getNumNeighbors() {
    return (Integer) getOrDefault(numNeighbors());
  }

  /** The most inducing points; 0 chooses their number on held-out rows. */
  default IntParam numInducingPoints() {
    return ParamChecks.size(
        this,
        "numInducingPoints",
        "The most inducing points; 0 chooses their number on held-out rows.",
        7000);
  }

  default int getNumInducingPoints() {
    return (Integer) getOrDefault(numInducingPoints());
  }

  /** A key; each of its values gets an independent model. */
  default Param<String> groupCol() {
    return ParamChecks.column(
        this, "groupCol", "A key; each of its values gets an independent model.");
  }

  default String getGroupCol() {
    return getOrDefault(groupCol());
  }

  /** The trend whose coefficients are estimated. */
  default Param<String> mean() {
    return ParamChecks.oneOf(
        this,
        "mean",
        "The trend whose coefficients are estimated.",
        "zero",
        "constant",
        "linear",
        "quadratic");
  }

  default String getMean() {
    return getOrDefault(mean());
  }

  /** The shared noise variance, or its start; if unset, from the data. */
  default DoubleParam noiseVariance() {
    return ParamChecks.nonNegative(
        this, "noiseVariance", "The shared noise variance, or its start; if unset, from the data.");
  }

  default double getNoiseVariance() {
    return (Double) getOrDefault(noiseVariance());
  }

  /** Whether the shared noise is learned. */
  default BooleanParam learnNoise() {
    return new BooleanParam(this, "learnNoise", "Whether the shared noise is learned.");
  }

  default boolean getLearnNoise() {
    return (Boolean) getOrDefault(learnNoise());
  }

  /** Whether the shared noise varies with the inputs. */
  default Param<String> noiseModel() {
    return ParamChecks.oneOf(
        this,
        "noiseModel",
        "Whether the shared noise varies with the inputs.",
        "constant",
        "varying");
  }

  default String getNoiseModel() {
    return getOrDefault(noiseModel());
  }

  /** Whether the label or its logarithm is modelled. */
  default Param<String> labelTransform() {
    return ParamChecks.oneOf(
        this, "labelTransform", "Whether the label or its logarithm is modelled.", "none", "log");
  }

  default String getLabelTransform() {
    return getOrDefault(labelTransform());
  }

  /** Whether several outputs share one kernel and factor. */
  default Param<String> outputKernel() {
    return ParamChecks.oneOf(
        this,
        "outputKernel",
        "Whether several outputs share one kernel and factor.",
        "auto",
        "shared",
        "separate");
  }

  default String getOutputKernel() {
    return getOrDefault(outputKernel());
  }

  /** Instead of {@code labelCol}: a column for each output. */
  default StringArrayParam labelCols() {
    return new StringArrayParam(
        this, "labelCols", "Instead of labelCol: a column for each output.");
  }

  default String[] getLabelCols() {
    return getOrDefault(labelCols()).clone();
  }
}
