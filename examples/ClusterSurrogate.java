import java.io.IOException;
import java.util.Map;
import mercer.ml.GaussianProcessModel;
import mercer.ml.GaussianProcessRegressor;
import mercer.ml.ProbabilisticEvaluator;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * A job for spark-submit. It fits an exact surrogate whose factor stays on the executors, saves it,
 * and checks the saved model on new runs. The arguments are the number of runs and a folder that
 * all nodes share.
 */
@SuppressWarnings("DefaultPackage")
public final class ClusterSurrogate {
  private static final String[] ANGLES = {"a", "b", "c", "d"};

  private ClusterSurrogate() {}

  public static void main(String[] arguments) throws IOException {
    if (arguments.length != 2) {
      throw new IllegalArgumentException("Give the number of runs and a folder for the model");
    }
    SparkSession spark = SparkSession.builder().appName("Cluster surrogate").getOrCreate();
    spark.sparkContext().setLogLevel("WARN");

    // solver=exact would distribute only a factor that does not fit on one machine.
    GaussianProcessRegressor regressor =
        new GaussianProcessRegressor()
            .setFeaturesCols(ANGLES)
            .setLabelCol("reach")
            .setSolver("distributed");
    try (GaussianProcessModel model =
        regressor.fit(simulate(spark, Long.parseLong(arguments[0]), 100))) {
      System.out.println(model.summary());
      model.write().overwrite().save(arguments[1]);
    }

    try (GaussianProcessModel model = GaussianProcessModel.load(arguments[1])) {
      Dataset<Row> scored = model.transform(simulate(spark, 2000, 200));
      Map<String, Double> scores =
          new ProbabilisticEvaluator().setLabelCol("reach").metrics(scored);
      System.out.printf(
          "On 2000 new runs: RMSE %.4f, 95%% interval coverage %.1f%%%n",
          scores.get("rmse"), 100 * scores.get("coverage"));
    }
    spark.stop();
  }

  /** The height that an arm of four unit links reaches, measured with an error of 0.05. */
  private static Dataset<Row> simulate(SparkSession spark, long runs, long seed) {
    Dataset<Row> design = spark.range(runs).toDF();
    for (int joint = 0; joint < ANGLES.length; joint++) {
      design =
          design.selectExpr(
              "*", "pi() * rand(" + (seed + 10_000L * joint) + ") as " + ANGLES[joint]);
    }
    return design.selectExpr(
        "*",
        "sin(a) + sin(a + b) + sin(a + b + c) + sin(a + b + c + d) + 0.05 * randn("
            + (seed + 50_000)
            + ") as reach");
  }
}
