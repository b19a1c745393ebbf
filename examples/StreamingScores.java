import java.util.concurrent.TimeoutException;
import mercer.ml.GaussianProcessModel;
import mercer.ml.GaussianProcessRegressor;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.StreamingQueryException;
import org.apache.spark.sql.streaming.Trigger;

/**
 * Learns how hot a healthy pump runs, then watches a stream of readings and prints those more than
 * five standard deviations from the prediction. The argument is a new folder for the readings.
 */
@SuppressWarnings("DefaultPackage")
public final class StreamingScores {
  private StreamingScores() {}

  public static void main(String[] arguments) throws StreamingQueryException, TimeoutException {
    if (arguments.length != 1) {
      throw new IllegalArgumentException("Give a new folder for the readings");
    }
    SparkSession spark =
        SparkSession.builder()
            .master("local[*]")
            .config("spark.ui.enabled", false)
            .config("spark.driver.host", "127.0.0.1")
            .getOrCreate();

    Dataset<Row> healthy = readings(spark, 0, 200, "0");
    GaussianProcessModel model =
        new GaussianProcessRegressor()
            .setFeaturesCols("load")
            .setLabelCol("temperature")
            .fit(healthy);

    // Three files arrive, and the pump overheats once in each.
    readings(spark, 1000, 1300, "if(id % 100 = 42, 6, 0)").write().json(arguments[0]);
    Dataset<Row> stream =
        spark
            .readStream()
            .schema(healthy.schema())
            .option("maxFilesPerTrigger", 1)
            .json(arguments[0]);

    StreamingQuery alerts =
        model
            .transform(stream)
            .where("abs(temperature - prediction) > 5 * sqrt(variance)")
            .writeStream()
            .format("console")
            .trigger(Trigger.AvailableNow()) // Without this it waits for more files.
            .start();
    alerts.awaitTermination();
    spark.stop();
  }

  private static Dataset<Row> readings(SparkSession spark, long from, long to, String fault) {
    return spark
        .range(from, to, 1, (int) (to - from) / 100)
        .selectExpr("id", "rand(" + (from + 1) + ") as load")
        .selectExpr("*", "0.5 * randn(" + (from + 9) + ") as noise")
        .selectExpr("id", "load", "40 + 30 * load * load + noise + " + fault + " as temperature");
  }
}
