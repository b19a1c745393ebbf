package mercer.ml;

import org.apache.spark.ml.param.DoubleParam;
import org.apache.spark.ml.param.Param;

/**
 * The columns of a Gaussian process, which can still be changed on its model.
 *
 * @param <T> the stage itself, which setters return
 */
public interface ScoringParams<T extends ScoringParams<T>> extends VarianceParams<T> {

  /** A known mean of the label, needed both to fit and to score. */
  default Param<String> priorMeanCol() {
    return ParamChecks.column(
        this, "priorMeanCol", "A known mean of the label, needed both to fit and to score.");
  }

  default String getPriorMeanCol() {
    return getOrDefault(priorMeanCol());
  }

  default T setPriorMeanCol(String value) {
    return Stages.with(this, priorMeanCol(), value);
  }

  /** The known noise variance of each row, added to the shared noise. */
  default Param<String> noiseCol() {
    return ParamChecks.column(
        this, "noiseCol", "The known noise variance of each row, added to the shared noise.");
  }

  default String getNoiseCol() {
    return getOrDefault(noiseCol());
  }

  default T setNoiseCol(String value) {
    return Stages.with(this, noiseCol(), value);
  }

  /** The variance without noise. */
  default Param<String> latentVarianceCol() {
    return ParamChecks.column(this, "latentVarianceCol", "The variance without noise.");
  }

  default String getLatentVarianceCol() {
    return getOrDefault(latentVarianceCol());
  }

  default T setLatentVarianceCol(String value) {
    return Stages.with(this, latentVarianceCol(), value);
  }

  /** The lower end of the central interval of a new observation. */
  default Param<String> lowerCol() {
    return ParamChecks.column(
        this, "lowerCol", "The lower end of the central interval of a new observation.");
  }

  default String getLowerCol() {
    return getOrDefault(lowerCol());
  }

  default T setLowerCol(String value) {
    return Stages.with(this, lowerCol(), value);
  }

  /** The upper end of that interval. */
  default Param<String> upperCol() {
    return ParamChecks.column(this, "upperCol", "The upper end of that interval.");
  }

  default String getUpperCol() {
    return getOrDefault(upperCol());
  }

  default T setUpperCol(String value) {
    return Stages.with(this, upperCol(), value);
  }

  /** The probability of that interval. */
  default DoubleParam intervalLevel() {
    return ParamChecks.probability(this, "intervalLevel", "The probability of that interval.");
  }

  default double getIntervalLevel() {
    return (Double) getOrDefault(intervalLevel());
  }

  default T setIntervalLevel(double value) {
    return Stages.with(this, intervalLevel(), value);
  }

  /** The derivatives of the mean by the inputs. */
  default Param<String> gradientCol() {
    return ParamChecks.column(this, "gradientCol", "The derivatives of the mean by the inputs.");
  }

  default String getGradientCol() {
    return getOrDefault(gradientCol());
  }

  default T setGradientCol(String value) {
    return Stages.with(this, gradientCol(), value);
  }

  /** The derivatives of the variance by the inputs. */
  default Param<String> varianceGradientCol() {
    return ParamChecks.column(
        this, "varianceGradientCol", "The derivatives of the variance by the inputs.");
  }

  default String getVarianceGradientCol() {
    return getOrDefault(varianceGradientCol());
  }

  default T setVarianceGradientCol(String value) {
    return Stages.with(this, varianceGradientCol(), value);
  }
}
