package mercer.cli;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "predict",
    sortOptions = false,
    description = "Copy a table, adding a mean and a variance to each row.")
final class PredictCommand extends ScoringCommand {
  @Mixin OutputOptions output = new OutputOptions();

  @Override
  Map<String, Object> run(SparkSession spark) throws IOException {
    Destination destination = output.destination(spark);
    SavedPipeline pipeline = load(spark);
    Table table = pipeline.input(reading).open(spark, input);
    if (!params.containsKey("handleInvalid")) {
      // Skipping rows at the fit is no wish to lose rows here.
      keepEveryRow(pipeline);
    }
    Dataset<Row> scored = pipeline.transform(pipeline.input(reading).read(table, List.of(), true));
    Map<String, List<String>> outputs = pipeline.model().outputCols();
    if (!pipeline.classes().isEmpty()) {
      Classes classes = new Classes(pipeline.classes());
      scored = classes.spell(scored, pipeline.param("predictionCol"));
      outputs = classes.spell(outputs);
    }
    new ResultTable(table, scored, outputs).write(destination, output.isCsv());
    return Map.of("output", output.location);
  }
}
