import mercer.ml.GaussianProcessRegressor;
import mercer.ml.ProbabilisticEvaluator;
import org.apache.spark.ml.Pipeline;
import org.apache.spark.ml.PipelineStage;
import org.apache.spark.ml.feature.VectorAssembler;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.ml.tuning.CrossValidator;
import org.apache.spark.ml.tuning.CrossValidatorModel;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Chooses a pipeline's kernel by cross-validation. The score is the negative log likelihood of the
 * held-out rows, which judges the variance as well as the mean.
 */
@SuppressWarnings("DefaultPackage")
public final class TunedPipeline {
  private static final String[] KERNELS = {"linear()", "matern12()", "rbf()"};

  private TunedPipeline() {}

  public static void main(String[] arguments) {
    SparkSession spark =
        SparkSession.builder()
            .master("local[*]")
            .config("spark.ui.enabled", false)
            .config("spark.driver.host", "127.0.0.1")
            .getOrCreate();

    VectorAssembler assembler =
        new VectorAssembler()
            .setInputCols(new String[] {"speed", "angle"})
            .setOutputCol("features");
    GaussianProcessRegressor regressor = new GaussianProcessRegressor().setLabelCol("distance");
    ProbabilisticEvaluator evaluator =
        new ProbabilisticEvaluator().setLabelCol("distance").setMetricName("nll");
    ParamMap[] grid = new ParamMap[KERNELS.length];
    for (int index = 0; index < grid.length; index++) {
      grid[index] = new ParamMap().put(regressor.kernel(), KERNELS[index]);
    }

    CrossValidatorModel tuned =
        new CrossValidator()
            .setEstimator(new Pipeline().setStages(new PipelineStage[] {assembler, regressor}))
            .setEstimatorParamMaps(grid)
            .setEvaluator(evaluator)
            .setNumFolds(3)
            .setSeed(1)
            .fit(throwsOfABall(spark, 200, 100));

    for (int index = 0; index < grid.length; index++) {
      System.out.printf("%-12s NLL %.2f%n", KERNELS[index], tuned.avgMetrics()[index]);
    }
    Dataset<Row> scored = tuned.transform(throwsOfABall(spark, 1000, 200));
    System.out.printf(
        "The best, on 1000 new throws: RMSE %.2f m, 95%% interval coverage %.1f%%%n",
        evaluator.setMetricName("rmse").evaluate(scored),
        100 * evaluator.setMetricName("coverage").evaluate(scored));
    spark.stop();
  }

  /** Distances measured with an error of half a metre. */
  private static Dataset<Row> throwsOfABall(SparkSession spark, long count, long seed) {
    return spark
        .range(0, count, 1, 1)
        .selectExpr(
            "5 + 20 * rand(" + seed + ") as speed", "90 * rand(" + (seed + 1) + ") as angle")
        .selectExpr(
            "*",
            "speed * speed * sin(radians(2 * angle)) / 9.81 + 0.5 * randn("
                + (seed + 2)
                + ") as distance");
  }
}
