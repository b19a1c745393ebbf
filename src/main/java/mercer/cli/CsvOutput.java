package mercer.cli;

import com.univocity.parsers.csv.CsvWriter;
import com.univocity.parsers.csv.CsvWriterSettings;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import mercer.store.Locations;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NumericType;

/** Writes rows as one CSV file: in parallel as parts, which are then joined in order. */
final class CsvOutput {
  /** Where a spreadsheet would start a formula. Signed numbers are none. */
  private static final Pattern FORMULA =
      Pattern.compile("^(?=[=+@\\t\\r-])(?![-+][0-9.]+(?:[eE][-+]?[0-9]+)?\\z)");

  private CsvOutput() {}

  /** Text that a spreadsheet shows as it is. */
  static String asText(String name) {
    return FORMULA.matcher(name).replaceFirst("'");
  }

  /** A typed column as cells that a spreadsheet does not run. */
  static Column asCells(Column column, DataType type) {
    Column text = column.cast(DataTypes.StringType);
    return type instanceof NumericType
        ? text
        : functions.regexp_replace(text, FORMULA.pattern(), "'");
  }

  static void write(Dataset<Row> rows, List<String> header, Path file, Configuration hadoop)
      throws IOException {
    Path parts = file.suffix(".parts");
    rows.write()
        .option("escape", "\"")
        .option("emptyValue", "")
        .option("lineSep", "\n")
        .option("ignoreLeadingWhiteSpace", false)
        .option("ignoreTrailingWhiteSpace", false)
        .csv(parts.toString());
    FileSystem files = Locations.plainFileSystem(file, hadoop);
    FileStatus[] written = files.listStatus(parts, part -> part.getName().startsWith("part-"));
    Arrays.sort(written, Comparator.comparingInt(part -> partition(part.getPath())));
    try (OutputStream out = files.create(file)) {
      out.write((headerLine(header) + "\n").getBytes(StandardCharsets.UTF_8));
      for (FileStatus part : written) {
        try (InputStream in = files.open(part.getPath())) {
          in.transferTo(out);
        }
      }
    }
  }

  private static int partition(Path part) {
    return Integer.parseInt(part.getName().split("-", -1)[1]);
  }

  private static String headerLine(List<String> header) {
    CsvWriterSettings settings = new CsvWriterSettings();
    settings.setQuoteEscapingEnabled(true);
    settings.trimValues(false);
    settings.setMaxColumns(header.size());
    return new CsvWriter(settings).writeRowToString(header);
  }
}
