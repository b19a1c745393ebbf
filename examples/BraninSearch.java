import static org.apache.spark.sql.functions.expr;

import java.util.ArrayList;
import java.util.List;
import mercer.ml.Bounds;
import mercer.ml.Designs;
import mercer.ml.GaussianProcessModel;
import mercer.ml.GaussianProcessRegressor;
import mercer.ml.Suggester;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Minimises the Branin function in 40 runs: a design, and then a loop of fit, suggest and simulate.
 * The one argument is the number of seeds to try.
 */
@SuppressWarnings("DefaultPackage")
public final class BraninSearch {

  private static final Bounds BOUNDS = Bounds.none().range("x", -5, 10).range("y", 0, 15);
  private static final double MINIMUM = 0.397887;
  private static final int FIRST_RUNS = 10;
  private static final int ALL_RUNS = 40;

  private BraninSearch() {}

  public static void main(String[] arguments) {
    int seeds = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 1;
    SparkSession spark =
        SparkSession.builder()
            .master("local[*]")
            .config("spark.ui.enabled", false)
            .config("spark.driver.host", "127.0.0.1")
            .getOrCreate();
    int found = 0;
    for (int seed = 0; seed < seeds; seed++) {
      double gap = search(spark, seed) - MINIMUM;
      System.out.printf("Seed %d ends %.6f above the minimum%n", seed, gap);
      found += gap < 0.01 ? 1 : 0;
    }
    System.out.printf("%d of %d seeds came within 0.01%n", found, seeds);
    spark.stop();
  }

  private static double search(SparkSession spark, long seed) {
    Dataset<Row> design = simulate(Designs.latinHypercube(spark, BOUNDS, FIRST_RUNS, seed));
    List<Row> runs = new ArrayList<>(design.collectAsList());
    GaussianProcessRegressor regressor =
        new GaussianProcessRegressor().setFeaturesCols("x", "y").setLabelCol("cost");
    while (runs.size() < ALL_RUNS) {
      GaussianProcessModel model = regressor.fit(spark.createDataFrame(runs, design.schema()));
      runs.addAll(simulate(Suggester.of(model).withSeed(seed).within(BOUNDS, 1)).collectAsList());
    }
    return runs.stream().mapToDouble(run -> run.getDouble(2)).min().orElseThrow();
  }

  /** In your own work, this starts the simulator and reads its results. */
  private static Dataset<Row> simulate(Dataset<Row> inputs) {
    String branin =
        "pow(y - 5.1 * x * x / (4 * pi() * pi()) + 5 * x / pi() - 6, 2) + 10 * (1 - 1 / (8 * pi())) * cos(x) + 10";
    return inputs.select("x", "y").withColumn("cost", expr(branin));
  }
}
