package mercer.ml;

import org.apache.spark.ml.param.Param;
import org.apache.spark.ml.param.Params;
import org.apache.spark.ml.param.StringArrayParam;

/**
 * The params that an estimator hands to its model, and that can still be changed there. An empty
 * column name stands for no column.
 *
 * @param <T> the stage itself, which setters return
 */
public interface ScoringParams<T extends ScoringParams<T>> extends Params {
  /** The inputs: a vector, a numeric array or one number. */
  default Param<String> featuresCol() {
    return ParamChecks.column(
        this, "featuresCol", "The inputs: a vector, a numeric array or one number.");
  }

  default String getFeaturesCol() {
    return getOrDefault(featuresCol());
  }

  /** Also clears {@code featuresCols}. */
  default T setFeaturesCol(String value) {
    clear(featuresCols());
    return Stages.with(this, featuresCol(), value);
  }

  /** Instead of {@code featuresCol}: several columns, each a number, date, vector or array. */
  default StringArrayParam featuresCols() {
    return new StringArrayParam(
        this,
        "featuresCols",
        "Instead of featuresCol: several columns, each a number, date, vector or array.");
  }

  default String[] getFeaturesCols() {
    return getOrDefault(featuresCols()).clone();
  }

  /** Also clears {@code featuresCol}. */
  default T setFeaturesCols(String... value) {
    clear(featuresCol());
    return Stages.with(this, featuresCols(), value.clone());
  }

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

  /** The posterior mean. */
  default Param<String> predictionCol() {
    return ParamChecks.column(this, "predictionCol", "The posterior mean.");
  }

  default String getPredictionCol() {
    return getOrDefault(predictionCol());
  }

  default T setPredictionCol(String value) {
    return Stages.with(this, predictionCol(), value);
  }

  /** The variance of a new observation, noise and jitter included. */
  default Param<String> varianceCol() {
    return ParamChecks.column(
        this, "varianceCol", "The variance of a new observation, noise and jitter included.");
  }

  default String getVarianceCol() {
    return getOrDefault(varianceCol());
  }

  default T setVarianceCol(String value) {
    return Stages.with(this, varianceCol(), value);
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

  /** What a null, NaN or infinite value causes. */
  default Param<String> handleInvalid() {
    return ParamChecks.oneOf(
        this,
        "handleInvalid",
        "What a null, NaN or infinite value causes: an error, a dropped row, or null results.",
        "error",
        "skip",
        "keep");
  }

  default String getHandleInvalid() {
    return getOrDefault(handleInvalid());
  }

  default T setHandleInvalid(String value) {
    return Stages.with(this, handleInvalid(), value);
  }
}
