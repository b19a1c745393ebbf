package mercer.frame;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import mercer.data.Inputs;
import mercer.data.Numbers;
import mercer.data.Observations;
import mercer.data.Schema;
import mercer.linalg.Matrix;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;

/** Brings a DataFrame's training rows to the driver. Creating one checks the schema. */
public final class TrainingFrame {
  /** Inputs are held densely, and each has its own length to learn. */
  private static final int MAX_INPUTS = 10_000;

  private final Selection selection;
  private final InvalidRows invalidRows;
  private final Extra label;
  private final Extra weight;
  private final Extra priorMean;
  private final Extra noise;

  /**
   * One snapshot of the rows.
   *
   * @param widths the number of inputs in each feature column
   */
  public record Snapshot(Observations rows, List<Integer> widths) {}

  public TrainingFrame(StructType schema, Roles roles, String labelCol, String weightCol) {
    selection = new Selection(schema, roles);
    invalidRows = roles.invalidRows();
    label = selection.add(labelCol, "labelCol", true);
    weight = selection.add(weightCol, "weightCol", false);
    priorMean = selection.add(roles.priorMean(), "priorMeanCol", true);
    noise = selection.add(roles.noise(), "noiseCol", false);
  }

  /** The inputs, if they are known without reading a row. */
  public Optional<Schema> declaredInputs() {
    return selection.declaredWidths().map(this::inputs);
  }

  /** Reads the valid rows, or stops and returns nothing if there are more than {@code maxRows}. */
  public Optional<Snapshot> collect(Dataset<Row> frame, int maxRows) {
    if (frame.isStreaming()) {
      throw new IllegalArgumentException(
          "A stream cannot be fitted; fit a table, then score the stream");
    }
    Dataset<Row> valid = invalidRows == InvalidRows.ERROR ? frame : selection.complete(frame);
    List<Row> rows = valid.select(selection.values()).limit(maxRows + 1).collectAsList();
    if (rows.size() > maxRows) {
      return Optional.empty();
    }
    if (rows.isEmpty()) {
      throw new IllegalArgumentException(
          invalidRows == InvalidRows.ERROR
              ? "There are no rows to fit: the input is empty"
              : "There are no rows to fit: none is free of null, NaN and infinite values");
    }
    // A null in the first row gives a width that is never used, since reading that row fails.
    List<Integer> widths =
        IntStream.range(0, selection.features().size())
            .mapToObj(
                field -> rows.get(0).isNullAt(field) ? 1 : RowReader.width(rows.get(0), field))
            .toList();
    return Optional.of(new Snapshot(observations(rows, widths), widths));
  }

  private Observations observations(List<Row> rows, List<Integer> widths) {
    Schema schema = inputs(widths);
    int inputs = schema.size();
    RowReader reader = selection.reader(widths);
    List<double[]> kept =
        rows.stream()
            .map(row -> Objects.requireNonNull(reader.read(row)))
            .filter(row -> weight.of(row, inputs, 1) > 0)
            .toList();
    if (kept.isEmpty()) {
      throw new IllegalArgumentException(
          "There are no rows to fit: every weight in weightCol is 0");
    }
    double[] targets = column(kept, row -> label.of(row, inputs, 0) - priorMean.of(row, inputs, 0));
    return new Observations(
        Inputs.ofRows(schema, kept),
        new Matrix(kept.size(), 1, targets),
        new Numbers(column(kept, row -> noise.of(row, inputs, 0))),
        new Numbers(column(kept, row -> weight.of(row, inputs, 1))));
  }

  private Schema inputs(List<Integer> widths) {
    long count = widths.stream().mapToLong(Integer::longValue).sum();
    if (count < 1 || count > MAX_INPUTS) {
      throw new IllegalArgumentException(
          "The features (column '%s'%s) have %d inputs, but a fit takes from 1 to %d"
              .formatted(
                  selection.features().get(0).field().name(),
                  widths.size() > 1 ? " and others" : "",
                  count,
                  MAX_INPUTS));
    }
    return selection.inputs(widths);
  }

  private static double[] column(List<double[]> rows, ToDoubleFunction<double[]> value) {
    return rows.stream().mapToDouble(value).toArray();
  }
}
