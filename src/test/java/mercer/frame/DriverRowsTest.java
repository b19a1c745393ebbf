package mercer.frame;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.LongStream;
import mercer.testing.Frames;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.util.LongAccumulator;
import org.junit.jupiter.api.Test;

class DriverRowsTest {
  private static Dataset<Row> range(long rows, int partitions) {
    return Frames.spark().range(0, rows, 1, partitions).toDF();
  }

  private static List<Row> all(Dataset<Row> frame, int maxRows) {
    return DriverRows.of(frame, maxRows, true).orElseThrow();
  }

  @Test
  void rowsAreThoseThatSparkCollects() {
    Dataset<Row> rows =
        range(100, 30)
            .where("id > 20")
            .selectExpr(
                "id",
                "date '1500-03-01' as day",
                "timestamp '2024-03-31 02:30:00' as time",
                "cast(id / 7 as decimal(20, 3)) as amount",
                "if(id % 2 = 0, null, array(string(id), null)) as items",
                "map(id, struct(id, 'x')) as nested");
    for (Dataset<Row> frame :
        List.of(
            rows,
            rows.limit(11),
            rows.offset(5).limit(11),
            rows.orderBy(functions.desc("id")),
            rows.orderBy(functions.desc("id")).limit(11),
            rows.where("id < 0"),
            Frames.of(new double[][] {{1, 2}, {3, 4}}))) {
      assertThat(all(frame, 79)).containsExactlyElementsOf(frame.collectAsList());
    }
  }

  @Test
  void oneRowTooManyGivesNothing() {
    assertThat(DriverRows.of(range(100, 30), 99, true)).isEmpty();
    assertThat(DriverRows.of(Frames.of(new double[3][1]), 2, true)).isEmpty();
    assertThat(DriverRows.of(range(1L << 50, 1000), 99, true)).isEmpty();
  }

  @Test
  void smallRowsAreComputedOnce() {
    LongAccumulator calls = Frames.spark().sparkContext().longAccumulator();
    UDF1<Long, Long> counted =
        id -> {
          calls.add(1);
          return id;
        };
    all(
        range(100, 30)
            .select(functions.udf(counted, DataTypes.LongType).apply(functions.col("id"))),
        100);
    assertThat(calls.sum()).isEqualTo(100);
  }

  @Test
  void aPartitionTooLargeToSendUnseenKeepsItsPlace() {
    Dataset<Row> uneven =
        range(300, 3).selectExpr("id", "repeat('x', if(id between 100 and 199, 700000, 1))");
    assertThat(all(uneven, 300).stream().map(row -> row.getLong(0)))
        .containsExactlyElementsOf(LongStream.range(0, 300).boxed().toList());
  }
}
