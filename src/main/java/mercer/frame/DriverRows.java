package mercer.frame;

import java.util.AbstractList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import mercer.cluster.Intake;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.execution.CollectLimitExec;
import org.apache.spark.sql.execution.LocalTableScanExec;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.StructType;
import scala.Function1;
import scala.Option;

/**
 * A DataFrame's rows on the driver. They stay in Spark's compact form, and each is decoded when it
 * is read. Rows that are too large for the driver's heap are refused before they get there.
 */
final class DriverRows extends AbstractList<Row> {
  private final List<byte[]> records;
  private final int fields;
  private final Function1<Object, Object> decode;

  private DriverRows(List<byte[]> records, StructType schema) {
    this.records = records;
    fields = schema.size();
    decode = CatalystTypeConverters.createToScalaConverter(schema);
  }

  /** All rows, or nothing if there are more than {@code maxRows}; see {@link Intake}. */
  static Optional<List<Row>> of(Dataset<Row> frame, int maxRows, boolean countOn) {
    QueryExecution query = frame.queryExecution();
    return SQLExecution.withNewExecutionId(
            query, Option.apply("collect"), () -> records(query.executedPlan(), maxRows, countOn))
        .map(records -> new DriverRows(records, frame.schema()));
  }

  private static Optional<List<byte[]>> records(SparkPlan plan, int maxRows, boolean countOn) {
    if (plan instanceof LocalTableScanExec) {
      InternalRow[] rows = plan.executeTake(maxRows + 1);
      if (rows.length > maxRows) {
        return Optional.empty();
      }
      Intake.check(Arrays.stream(rows).mapToLong(row -> ((UnsafeRow) row).getSizeInBytes()).sum());
      return Optional.of(Arrays.stream(rows).map(DriverRows::record).toList());
    }
    // As an RDD, a limit would shuffle, and give other rows than it does when it is collected.
    CollectLimitExec limit = plan instanceof CollectLimitExec top && top.offset() == 0 ? top : null;
    return new Intake(limit == null ? Long.MAX_VALUE : limit.limit(), maxRows, countOn)
        .of((limit == null ? plan : limit.child()).execute().toJavaRDD().map(DriverRows::record));
  }

  private static byte[] record(InternalRow row) {
    return ((UnsafeRow) row).copy().getBytes();
  }

  @Override
  public Row get(int index) {
    UnsafeRow row = new UnsafeRow(fields);
    row.pointTo(records.get(index), records.get(index).length);
    return (Row) decode.apply(row);
  }

  @Override
  public int size() {
    return records.size();
  }
}
