package mercer.cli;

import java.util.LinkedHashMap;
import java.util.Map;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that applies a saved model to a table. */
abstract class ScoringCommand extends SparkCommand {
  @Option(names = "--model", required = true, paramLabel = "DIR", description = "A saved model.")
  String model = "";

  @Option(
      names = "--input",
      required = true,
      paramLabel = "FILE",
      description = "CSV with a header, JSON Lines or Parquet. Columns are matched by name.")
  String input = "";

  @Mixin InputOptions reading = new InputOptions();

  @Option(
      names = "--set",
      paramLabel = "PARAM=VALUE",
      description = "A param of the model, such as handleInvalid=skip.")
  Map<String, String> params = new LinkedHashMap<>();
}
