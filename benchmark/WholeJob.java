import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import mercer.frame.Accuracy;
import mercer.frame.Labels;
import mercer.ml.GaussianProcessModel;
import mercer.ml.GaussianProcessRegressor;
import org.apache.spark.ml.param.IntParam;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;

/**
 * One fit, then the means and variances of test rows, timed once in a session warmed up on other
 * data.
 */
@SuppressWarnings("DefaultPackage")
final class WholeJob {
  private final GaussianProcessRegressor estimator = new GaussianProcessRegressor();

  /** Each setting is PARAM=VALUE, for a param of text or of a whole number. */
  WholeJob(List<String> settings) {
    for (String setting : settings) {
      String[] parts = setting.split("=", 2);
      estimator.set(
          parts[0],
          estimator.getParam(parts[0]).getClass().equals(IntParam.class)
              ? Integer.valueOf(parts[1])
              : parts[1]);
    }
  }

  Map<String, Object> run(Dataset<Row> training, Dataset<Row> queries) {
    Dataset<Row> warmUp = Data.frame(Data.sample(400, 2));
    accuracy(new GaussianProcessRegressor().fit(warmUp), warmUp);
    double spread = training.select(functions.stddev_pop("label")).first().getDouble(0);
    long start = System.nanoTime();
    GaussianProcessModel model = estimator.fit(training);
    double fitSeconds = Benchmark.since(start);
    Accuracy accuracy = accuracy(model, queries);
    Map<String, Object> result = new LinkedHashMap<>();
    result.put("rows", model.summary().rows());
    result.put("seconds", Benchmark.since(start));
    result.put("fit_seconds", fitSeconds);
    result.put("rmse", accuracy.rmse() / spread);
    result.put("rmse_in_units", accuracy.rmse());
    if (!model.getVarianceCol().isEmpty()) {
      result.put("nll", accuracy.nll());
      result.put("cover95", accuracy.coverage());
    }
    result.put("solver", model.summary().solver());
    result.put("kernel", model.summary().kernel());
    return result;
  }

  private static Accuracy accuracy(GaussianProcessModel model, Dataset<Row> queries) {
    return Accuracy.of(
            model.transform(queries),
            Labels.single("label"),
            "prediction",
            model.getVarianceCol(),
            0.95,
            true)
        .get(0);
  }
}
