package mercer.cli;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import mercer.cli.CellReader.Kind;
import mercer.frame.Columns;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;

/**
 * The columns that a fit uses, and how it reads them.
 *
 * @param empty the columns that would have been inputs, had they any value
 */
record TrainingTable(
    Table table,
    List<String> inputs,
    List<String> empty,
    List<CellReader> readers,
    Conventions conventions) {
  /**
   * Decides how to read a table.
   *
   * @param candidates the inputs, of which those without a value are left out
   * @param fixed the kinds that are not for the cells to decide, such as the label's
   */
  static TrainingTable of(
      Table table, List<String> candidates, Map<String, Kind> fixed, InputOptions options)
      throws IOException {
    List<String> used =
        Stream.concat(candidates.stream(), fixed.keySet().stream()).distinct().toList();
    Survey survey = new Survey(table, used, options, Conventions.NONE);
    List<String> inputs = new ArrayList<>(candidates);
    List<String> empty =
        candidates.stream()
            .filter(name -> !fixed.containsKey(name) && survey.isEmpty(name))
            .toList();
    if (empty.size() < inputs.size()) {
      inputs.removeAll(empty);
    }
    Map<String, Kind> kinds = new LinkedHashMap<>();
    inputs.forEach(name -> kinds.put(name, survey.kind(name)));
    kinds.putAll(fixed);
    // Classes that are not words are already 0 and 1.
    kinds.replaceAll(
        (name, kind) -> kind == Kind.CLASS && survey.kind(name) != Kind.TEXT ? Kind.NUMBER : kind);
    List<CellReader> readers = survey.readers(kinds);
    return new TrainingTable(
        table,
        inputs,
        empty.stream().filter(name -> !inputs.contains(name)).toList(),
        readers,
        Conventions.of(table, readers, survey));
  }

  Dataset<Row> rows(boolean missingAllowed) {
    return table
        .read(readers, missingAllowed, false)
        .select(
            readers.stream().map(CellReader::column).map(Columns::named).toArray(Column[]::new));
  }

  /** How each column was read into rows of this schema. */
  Map<String, String> descriptions(StructType schema) {
    Map<String, String> descriptions = new LinkedHashMap<>();
    for (CellReader reader : readers) {
      String name = reader.column();
      descriptions.put(
          name,
          table.holdsText(name) || reader.kind() != Kind.NUMBER
              ? reader.description()
              : schema.apply(name).dataType().simpleString());
    }
    empty.forEach(name -> descriptions.put(name, "empty, left out"));
    return descriptions;
  }
}
