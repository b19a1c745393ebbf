package mercer.cli;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import mercer.frame.Columns;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;

/** The two words that a file has for a classifier's classes 0 and 1. */
record Classes(List<String> words) {
  /** Those of a label column, in order of their characters. */
  static Classes find(Table table, String label, Markers markers) throws IOException {
    Set<String> words = new TreeSet<>();
    table.scan(
        List.of(label),
        cells -> {
          String cell = Names.tidy(cells.get(0));
          if (!markers.isMissingText(cell)) {
            words.add(cell);
          }
          return words.size() <= 2;
        });
    if (words.size() != 2) {
      throw new IllegalArgumentException(
          "--method gp-classifier needs two classes, but column '%s' has %s%s"
              .formatted(
                  label,
                  words.stream().map(CellReader::shown).toList(),
                  words.size() > 2 ? "; if one marks missing values, give it as --missing" : ""));
    }
    return new Classes(List.copyOf(words));
  }

  /** The scored rows, with words in the column {@code prediction} if the model writes one. */
  Dataset<Row> spell(Dataset<Row> scored, String prediction) {
    if (prediction.isEmpty()) {
      return scored;
    }
    Column code = Columns.named(prediction);
    return scored.withColumn(
        prediction,
        functions.when(code.equalTo(0), words.get(0)).when(code.equalTo(1), words.get(1)));
  }

  /** The model's outputs, with each vector's entries named after the classes. */
  Map<String, List<String>> spell(Map<String, List<String>> outputs) {
    Map<String, List<String>> named = new LinkedHashMap<>(outputs);
    named.replaceAll((name, entries) -> entries.isEmpty() ? entries : words);
    return named;
  }
}
