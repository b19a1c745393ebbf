package mercer.cli;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import mercer.frame.Accuracy;
import mercer.frame.ClassAccuracy;
import mercer.frame.Labels;
import mercer.frame.Output;
import mercer.ml.GaussianProcessClassifierModel;
import mercer.ml.MercerModel;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine.Command;

@Command(
    name = "evaluate",
    sortOptions = false,
    description = "Score a model's means and variances against a table's labels.")
final class EvaluateCommand extends ScoringCommand {
  /** Names that cannot clash with the input's, which may be the output of {@code predict}. */
  private static final String MEAN = "_mercer_mean";

  private static final String VARIANCE = "_mercer_variance";

  @Override
  Map<String, Object> run(SparkSession spark) throws IOException {
    SavedPipeline pipeline = load(spark);
    Table table = pipeline.input(reading).open(spark, input);
    // A row that is dropped could not be counted.
    keepEveryRow(pipeline);
    MercerModel fitted = pipeline.model();
    boolean classes = fitted instanceof GaussianProcessClassifierModel;
    Output.keepOnly(
        fitted, Map.of(Output.MEAN, MEAN, Output.VARIANCE, VARIANCE, Output.RAW, VARIANCE));
    List<String> columns = pipeline.labels(table);
    Dataset<Row> scored = pipeline.transform(pipeline.input(reading).read(table, columns, false));
    boolean strict = pipeline.param("handleInvalid").equals("error");
    if (classes) {
      ClassAccuracy accuracy = ClassAccuracy.of(scored, columns.get(0), MEAN, VARIANCE, strict);
      Map<String, Object> results = counts(accuracy.rows(), accuracy.nullPredictions());
      results.put("accuracy", accuracy.accuracy());
      results.put("logLoss", accuracy.logLoss());
      return results;
    }
    Labels labels = Labels.of(scored, columns);
    boolean withVariance = fitted.hasParam(Output.VARIANCE.param());
    List<Accuracy> outputs =
        Accuracy.of(scored, labels, MEAN, withVariance ? VARIANCE : "", 0.95, strict);
    return byOutput(labels.names(), output -> results(outputs.get(output), withVariance));
  }

  private static Map<String, Object> counts(long rows, long nullPredictions) {
    Map<String, Object> results = new LinkedHashMap<>();
    results.put("rows", rows);
    if (nullPredictions > 0) {
      results.put("nullPredictions", nullPredictions);
    }
    return results;
  }

  private static Map<String, Object> results(Accuracy accuracy, boolean withVariance) {
    Map<String, Object> results = counts(accuracy.rows(), accuracy.nullPredictions());
    results.put("rmse", accuracy.rmse());
    results.put("mae", accuracy.mae());
    if (withVariance) {
      results.put("nll", accuracy.nll());
      results.put("crps", accuracy.crps());
      results.put("coverage95", accuracy.coverage());
    }
    return results;
  }
}
