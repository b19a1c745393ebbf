package mercer.cli;

import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that applies a saved model to a table. */
abstract class ScoringCommand extends SavedModelCommand {
  @Option(
      names = "--input",
      required = true,
      paramLabel = "FILE",
      description = "CSV with a header, JSON Lines or Parquet. Columns are matched by name.")
  String input = "";

  @Mixin InputOptions reading = new InputOptions();

  /** Gives null results to the rows that the model would drop. */
  static void keepEveryRow(SavedPipeline pipeline) {
    if (pipeline.param("handleInvalid").equals("skip")) {
      pipeline.model().set("handleInvalid", "keep");
    }
  }
}
