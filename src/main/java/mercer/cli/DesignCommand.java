package mercer.cli;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import mercer.data.Spelling;
import mercer.ml.Bounds;
import mercer.ml.Designs;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "design",
    sortOptions = false,
    description = "Write first runs that fill the bounds evenly.")
final class DesignCommand extends SparkCommand {

  @Option(
      names = "--bounds",
      required = true,
      paramLabel = "NAME=LOW:HIGH,...",
      description = "Ranges, which may end in :int or :log, or categories as NAME=A|B.")
  List<String> bounds = new ArrayList<>();

  @Option(names = "--runs", required = true, paramLabel = "N", description = "How many.")
  int runs;

  @Mixin OutputOptions output = new OutputOptions();

  @Option(
      names = "--method",
      paramLabel = "NAME",
      description = "latin-hypercube (the default) or sobol.")
  String method = "latin-hypercube";

  @Option(names = "--seed", paramLabel = "N", description = "Another seed gives other runs.")
  long seed;

  private Bounds parsed = Bounds.none();

  @Override
  void prepare() {
    List<String> methods = List.of("latin-hypercube", "sobol");
    if (!methods.contains(method)) {
      throw new IllegalArgumentException(
          "--method cannot be '" + method + "'; " + Spelling.suggest(method, methods));
    }
    parsed = Bounds.parse(String.join(",", bounds));
  }

  @Override
  Map<String, Object> run(SparkSession spark) throws IOException {
    Destination destination = output.destination(spark);
    Dataset<Row> design =
        method.equals("sobol")
            ? Designs.sobol(spark, parsed, runs, seed)
            : Designs.latinHypercube(spark, parsed, runs, seed);
    new ResultTable(new ParquetTable(design), design, Map.of()).write(destination, output.isCsv());
    return Map.of("output", output.location);
  }
}
