package mercer.data;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/** An immutable batch of rows, stored as one column for each field of the schema. */
public record Inputs(Schema schema, List<Column> columns) implements Serializable {
  public Inputs {
    if (columns.isEmpty() || columns.size() != schema.size()) {
      throw new IllegalArgumentException(
          columns.size() + " columns do not match " + schema.size() + " inputs");
    }
    columns = List.copyOf(columns);
  }

  /** A batch of numeric rows, each of which starts with one value for each input. */
  public static Inputs ofRows(Schema schema, List<double[]> rows) {
    List<Column> columns = new ArrayList<>(schema.size());
    for (int input = 0; input < schema.size(); input++) {
      double[] values = new double[rows.size()];
      for (int row = 0; row < values.length; row++) {
        values[row] = rows.get(row)[input];
      }
      columns.add(new Numbers(values));
    }
    return new Inputs(schema, columns);
  }

  public int rows() {
    return columns.get(0).size();
  }

  /** The column of a numeric input. */
  public Numbers numbers(int input) {
    return (Numbers) columns.get(input);
  }

  /** The given rows, in the given order. */
  public Inputs select(int[] rows) {
    return new Inputs(schema, columns.stream().map(column -> column.select(rows)).toList());
  }

  /** Rows {@code from} (inclusive) to {@code to} (exclusive). */
  public Inputs slice(int from, int to) {
    if (from == 0 && to == rows()) {
      return this;
    }
    return new Inputs(schema, columns.stream().map(column -> column.slice(from, to)).toList());
  }
}
