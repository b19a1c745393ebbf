package mercer.cli;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import mercer.ml.GaussianProcessModel;
import mercer.ml.Suggester;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "suggest",
    sortOptions = false,
    description = "Write the runs to make next, best first.")
final class SuggestCommand extends ModelCommand {

  @Option(names = "--runs", required = true, paramLabel = "N", description = "How many.")
  int runs;

  @Mixin OutputOptions output = new OutputOptions();

  @Option(
      names = "--input",
      paramLabel = "FILE",
      description = "Candidates to choose among, in place of bounds.")
  @Nullable String input;

  @Option(names = "--maximize", description = "Seek the largest value, not the smallest.")
  boolean maximize;

  @Option(
      names = "--criterion",
      paramLabel = "NAME",
      description = "improvement (the default), bound or variance.")
  String criterion = "improvement";

  @Option(
      names = "--deviations",
      paramLabel = "Z",
      description = "The width of the confidence bound. Default: 2.")
  double deviations = 2;

  @Option(
      names = "--objective",
      paramLabel = "LABEL",
      description = "The output to optimise. Default: the first.")
  @Nullable String objective;

  @Option(
      names = "--limit",
      paramLabel = "LABEL=LOW:HIGH",
      description = "A range for an output. Either end may be left out.")
  Map<String, String> limits = new LinkedHashMap<>();

  @Option(
      names = "--pending",
      paramLabel = "FILE",
      description = "Runs that have started but not finished.")
  @Nullable String pending;

  @Mixin InputOptions reading = new InputOptions();

  @Option(names = "--seed", paramLabel = "N", description = "The seed of the search.")
  long seed;

  @Override
  void prepare() {
    super.prepare();
    if (input != null && !bounds.isEmpty()) {
      throw new IllegalArgumentException("Give --bounds or --input, not both");
    }
  }

  @Override
  Map<String, Object> run(SparkSession spark) throws IOException {
    Destination destination = output.destination(spark);
    SavedPipeline pipeline = load(spark);
    checkIsOne(pipeline);
    GaussianProcessModel process = process(pipeline, "suggest");
    Suggester suggester = suggester(spark, pipeline, process);
    ResultTable result;
    if (input == null) {
      checkSeesTheColumns(pipeline);
      Dataset<Row> chosen = pipeline.byInput(suggester.within(bounds(), runs));
      result =
          new ResultTable(
              new ParquetTable(chosen.drop(process.outputCols().keySet().toArray(String[]::new))),
              chosen,
              process.outputCols());
    } else {
      Table table = pipeline.input(reading).open(spark, input);
      result =
          new ResultTable(
              table, suggester.among(runs(pipeline, table, true), runs), process.outputCols());
    }
    result.write(destination, output.isCsv());
    return Map.of("output", output.location);
  }

  private Suggester suggester(
      SparkSession spark, SavedPipeline pipeline, GaussianProcessModel process) throws IOException {
    Suggester suggester =
        Suggester.of(process)
            .withObjective(objective == null ? process.outputs().get(0) : objective)
            .withCriterion(criterion)
            .withDeviations(deviations)
            .withSeed(seed);
    for (Map.Entry<String, String> limit : limits.entrySet()) {
      String[] ends = limit.getValue().split(":", -1);
      suggester =
          suggester.withLimit(
              limit.getKey(),
              end(ends, 0, Double.NEGATIVE_INFINITY),
              end(ends, 1, Double.POSITIVE_INFINITY));
    }
    if (pending != null) {
      suggester =
          suggester.withPending(
              runs(pipeline, pipeline.input(reading).open(spark, pending), false));
    }
    return maximize ? suggester.maximize() : suggester;
  }

  /** A row that lacks an input, if that is allowed, is no run. */
  private Dataset<Row> runs(SavedPipeline pipeline, Table table, boolean forOutput)
      throws IOException {
    PipelineInput rows = pipeline.input(reading);
    return pipeline.prepare(rows.complete(rows.read(table, List.of(), forOutput)));
  }

  private static double end(String[] ends, int index, double open) {
    if (ends.length == 2) {
      if (ends[index].isBlank()) {
        return open;
      }
      Double value = Notation.PLAIN.parse(ends[index].strip());
      if (value != null) {
        return value;
      }
    }
    throw new IllegalArgumentException(
        "--limit needs LABEL=LOW:HIGH, LABEL=LOW: or LABEL=:HIGH, not '"
            + String.join(":", ends)
            + "'");
  }
}
