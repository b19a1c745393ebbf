import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.ml.functions;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;

/** Cached tables of many shapes, on another function than that of {@link Data}. */
@SuppressWarnings("DefaultPackage")
final class Tables {
  private Tables() {}

  /** The same on two partitions. */
  static Dataset<Row> numbers(int rows, int inputs) {
    return numbers(rows, inputs, 2);
  }

  /**
   * Uniform {@code features}, and a {@code label} that is Friedman's function of the first five,
   * with a noise of 0.5. Fewer inputs are used in turn.
   */
  static Dataset<Row> numbers(int rows, int inputs, int partitions) {
    String label =
        "10 * sin(pi() * x[0] * x[%d]) + 20 * pow(x[%d] - 0.5, 2) + 10 * x[%d] + 5 * x[%d] + 0.5 * randn(%d)"
            .formatted(1 % inputs, 2 % inputs, 3 % inputs, 4 % inputs, 7919L * rows);
    return cached(
        Sessions.current()
            .range(0, rows, 1, partitions)
            .selectExpr(
                "transform(sequence(1, %d), i -> xxhash64(id, i, %d) / pow(2, 64) + 0.5) as x"
                    .formatted(inputs, rows))
            .select(
                functions.array_to_vector(new Column("x")).as("features"),
                org.apache.spark.sql.functions.expr(label).as("label")));
  }

  /** The same with more columns, each in SQL. */
  static Dataset<Row> with(Dataset<Row> table, List<String> columns) {
    List<String> all = new ArrayList<>(List.of("*"));
    all.addAll(columns);
    return cached(table.selectExpr(all.toArray(String[]::new)));
  }

  /** Texts of 40 letters, whose label counts two motifs. */
  static Dataset<Row> texts(int rows) {
    Random random = new Random(rows);
    List<Row> all = new ArrayList<>();
    for (int row = 0; row < rows; row++) {
      String text =
          IntStream.range(0, 40)
              .mapToObj(place -> Character.toString('a' + random.nextInt(8)))
              .collect(Collectors.joining());
      double label = text.split("ab", -1).length - Math.sqrt(text.split("c", -1).length);
      all.add(RowFactory.create(text, label + 0.1 * random.nextGaussian()));
    }
    return cached(
        Sessions.current()
            .createDataFrame(all, StructType.fromDDL("features string, label double")));
  }

  private static Dataset<Row> cached(Dataset<Row> table) {
    return table.localCheckpoint();
  }
}
