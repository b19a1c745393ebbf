package mercer.cli;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import mercer.frame.Accuracy;
import mercer.ml.GaussianProcessModel;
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
    Table table = Table.open(spark, input);
    SavedPipeline pipeline = SavedPipeline.load(spark, model, params);
    GaussianProcessModel fitted = pipeline.model();
    fitted.setPredictionCol(MEAN).setVarianceCol(VARIANCE).setLatentVarianceCol("");
    String label = table.column(fitted.getLabelCol(), "--input needs the label");
    Dataset<Row> scored = pipeline.transform(pipeline.read(table, List.of(label), false));
    Accuracy accuracy =
        Accuracy.of(scored, label, MEAN, VARIANCE, fitted.getHandleInvalid().equals("error"));

    Map<String, Object> results = new LinkedHashMap<>();
    results.put("rows", accuracy.rows());
    results.put("rmse", accuracy.rmse());
    results.put("mae", accuracy.mae());
    results.put("nll", accuracy.nll());
    results.put("crps", accuracy.crps());
    results.put("coverage95", accuracy.coverage95());
    return results;
  }
}
