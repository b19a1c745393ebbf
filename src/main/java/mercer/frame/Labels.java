package mercer.frame;

import java.io.Serializable;
import java.util.List;
import java.util.OptionalInt;
import mercer.data.Schema;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;

/**
 * What a stage predicts.
 *
 * @param columns several of numbers, or one of numbers or of vectors
 * @param names those of the outputs; none for a vector whose size is not known yet
 * @param vector whether each result is a vector, with an entry for each output
 */
public record Labels(List<String> columns, List<String> names, boolean vector)
    implements Serializable {

  private static final int MAX_OUTPUTS = 10_000;

  /** One column of numbers, or none if its name is empty. */
  public static Labels single(String column) {
    List<String> one = column.isEmpty() ? List.of() : List.of(column);
    return new Labels(one, one, false);
  }

  /** As much as a schema tells. */
  public static Labels of(StructType schema, List<String> columns) {
    if (columns.size() > 1) {
      return new Labels(columns, columns, true);
    }
    SourceColumn column = SourceColumn.numbers(schema, columns.get(0), "labelCol");
    OptionalInt width = column.declaredWidth();
    return !column.isWide()
        ? single(columns.get(0))
        : width.isPresent()
            ? sized(column, width.getAsInt())
            : new Labels(columns, List.of(), true);
  }

  /** With the size of a vector from the first row, if need be. */
  public static Labels of(Dataset<Row> frame, List<String> columns) {
    Labels declared = of(frame.schema(), columns);
    if (!declared.names.isEmpty()) {
      return declared;
    }
    TrainingFrame.checkIsTable(frame);
    SourceColumn column = SourceColumn.numbers(frame.schema(), columns.get(0), "labelCol");
    List<Row> first = frame.where(column.value().isNotNull()).select(column.value()).takeAsList(1);
    if (first.isEmpty()) {
      throw TrainingFrame.noRows();
    }
    return sized(column, RowReader.width(first.get(0).get(0)));
  }

  private static Labels sized(SourceColumn column, int width) {
    if (width < 1 || width > MAX_OUTPUTS) {
      throw new IllegalArgumentException(
          "Column '%s' has %d outputs, but a fit takes from 1 to %d"
              .formatted(column.field().name(), width, MAX_OUTPUTS));
    }
    return new Labels(
        List.of(column.field().name()), new Schema(column.inputs(width, false)).names(), true);
  }

  /** The same outputs in one column of results. */
  public Labels in(String column) {
    return new Labels(List.of(column), names, vector);
  }

  /** Whether all outputs are in one column of vectors. */
  boolean packed() {
    return vector && columns.size() == 1;
  }

  /** The column that has this output. */
  String column(int output) {
    return columns.get(packed() ? 0 : output);
  }
}
