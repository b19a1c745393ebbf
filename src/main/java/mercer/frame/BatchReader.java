package mercer.frame;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import mercer.data.Numbers;
import mercer.data.Observations;
import mercer.data.Schema;
import mercer.linalg.Matrix;
import org.apache.spark.sql.Row;

/**
 * Turns selected rows into batches of observations, without those that are skipped or of weight 0.
 */
record BatchReader(
    RowReader reader, Schema inputs, Extra label, Extra weight, Extra priorMean, Extra noise)
    implements Serializable {
  /** Few enough rows for Spark's streams, which keep hold of the last hundred batches. */
  int batchRows() {
    return Math.max(1, Math.min(1024, (1 << 15) / inputs.size()));
  }

  Iterator<Observations> batches(Iterator<Row> rows, int size) {
    return Stream.generate(() -> take(rows, size))
        .takeWhile(batch -> !batch.isEmpty())
        .map(this::observations)
        .iterator();
  }

  private List<Values> take(Iterator<Row> rows, int size) {
    List<Values> batch = new ArrayList<>();
    while (batch.size() < size && rows.hasNext()) {
      Values row = reader.read(rows.next());
      if (row != null && weight.of(row, 1) > 0) {
        batch.add(row);
      }
    }
    return batch;
  }

  private Observations observations(List<Values> rows) {
    return new Observations(
        Values.inputs(inputs, rows),
        Matrix.ofColumn(column(rows, row -> label.of(row, 0) - priorMean.of(row, 0))),
        new Numbers(column(rows, row -> noise.of(row, 0))),
        new Numbers(column(rows, row -> weight.of(row, 1))));
  }

  private static double[] column(List<Values> rows, ToDoubleFunction<Values> value) {
    return rows.stream().mapToDouble(value).toArray();
  }
}
