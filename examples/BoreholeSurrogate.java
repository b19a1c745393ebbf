import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.log;
import static org.apache.spark.sql.functions.pow;
import static org.apache.spark.sql.functions.rand;

import java.util.List;
import java.util.Map;
import mercer.ml.GaussianProcessModel;
import mercer.ml.GaussianProcessRegressor;
import mercer.ml.ProbabilisticEvaluator;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Fits a surrogate to runs of the borehole function, a standard test simulator of water flow
 * between two aquifers, and checks it on runs that it has not seen. The one argument is the number
 * of runs.
 */
@SuppressWarnings("DefaultPackage")
public final class BoreholeSurrogate {
  private record Input(String name, double low, double high) {}

  private static final List<Input> INPUTS =
      List.of(
          new Input("radius", 0.05, 0.15),
          new Input("influence", 100, 50_000),
          new Input("upperTransmissivity", 63_070, 115_600),
          new Input("upperHead", 990, 1110),
          new Input("lowerTransmissivity", 63.1, 116),
          new Input("lowerHead", 700, 820),
          new Input("length", 1120, 1680),
          new Input("conductivity", 9855, 12_045));

  private BoreholeSurrogate() {}

  public static void main(String[] arguments) {
    int runs = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 1000;
    SparkSession spark =
        SparkSession.builder()
            .master("local[*]")
            .config("spark.ui.enabled", false)
            .config("spark.driver.host", "127.0.0.1")
            .getOrCreate();

    GaussianProcessModel model =
        new GaussianProcessRegressor()
            .setFeaturesCols(INPUTS.stream().map(Input::name).toArray(String[]::new))
            .setLabelCol("flow")
            .fit(simulate(spark, runs, 100));
    Dataset<Row> scored = model.transform(simulate(spark, 2000, 200));

    Map<String, Double> scores = new ProbabilisticEvaluator().setLabelCol("flow").metrics(scored);
    Row sizes = scored.selectExpr("stddev(flow)", "max(abs(prediction - flow))").first();
    System.out.printf("Fitted to %d runs: %s%n", runs, model.summary().kernel());
    System.out.println("On 2000 new runs, in cubic metres a year:");
    System.out.printf("  spread of the flow      %.4g%n", sizes.getDouble(0));
    System.out.printf("  RMSE                    %.4g%n", scores.get("rmse"));
    System.out.printf("  largest error           %.4g%n", sizes.getDouble(1));
    System.out.printf("  95%% interval coverage   %.1f%%%n", 100 * scores.get("coverage"));
    spark.stop();
  }

  /** Runs at random inputs. In your own work this is a table of results. */
  private static Dataset<Row> simulate(SparkSession spark, int runs, long seed) {
    Dataset<Row> design = spark.range(0, runs, 1, 1).toDF();
    for (int index = 0; index < INPUTS.size(); index++) {
      Input input = INPUTS.get(index);
      design =
          design.withColumn(
              input.name(),
              rand(seed + index).multiply(input.high() - input.low()).plus(input.low()));
    }
    Column upper = col("upperTransmissivity");
    Column logRatio = log(col("influence").divide(col("radius")));
    Column borehole =
        col("length")
            .multiply(upper)
            .multiply(2)
            .divide(logRatio.multiply(pow(col("radius"), 2)).multiply(col("conductivity")));
    Column resistance =
        logRatio.multiply(borehole.plus(upper.divide(col("lowerTransmissivity"))).plus(1));
    Column drive =
        lit(2 * Math.PI).multiply(upper).multiply(col("upperHead").minus(col("lowerHead")));
    return design.withColumn("flow", drive.divide(resistance));
  }
}
