package mercer.cli;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine.Option;

/** A command that uses a saved model. */
abstract class SavedModelCommand extends SparkCommand {
  @Option(names = "--model", required = true, paramLabel = "DIR", description = "A saved model.")
  String model = "";

  @Option(
      names = "--set",
      paramLabel = "PARAM=VALUE",
      description = "A param of the model, such as handleInvalid=skip.")
  Map<String, String> params = new LinkedHashMap<>();

  SavedPipeline load(SparkSession spark) throws IOException {
    return SavedPipeline.load(spark, model, params);
  }
}
