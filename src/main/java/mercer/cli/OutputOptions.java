package mercer.cli;

import java.io.IOException;
import java.util.Locale;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine.Option;

/** Where a command writes a table. */
final class OutputOptions {

  @Option(
      names = "--output",
      required = true,
      paramLabel = "FILE",
      description = "One CSV file if named *.csv, and otherwise a Parquet folder.")
  String location = "";

  @Option(names = "--overwrite", description = "Replace an output that is already there.")
  boolean overwrite;

  Destination destination(SparkSession spark) throws IOException {
    return Destination.forTable(spark, location, overwrite);
  }

  boolean isCsv() {
    return location.toLowerCase(Locale.ROOT).endsWith(".csv");
  }
}
