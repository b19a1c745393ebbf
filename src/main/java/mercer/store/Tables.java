package mercer.store;

import java.io.IOException;
import java.util.function.Function;
import org.apache.hadoop.fs.Path;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/** Parquet tables whose rows hold bundles, which the executors write and read. */
final class Tables {
  private Tables() {}

  static void write(Dataset<Row> rows, Path folder) {
    // Parquet would otherwise buffer a hundred rows, however large, before it looks at their size.
    rows.write()
        .option("parquet.page.size.row.check.min", 1)
        .option("parquet.enable.dictionary", false)
        .parquet(folder.toString());
  }

  /**
   * Hands the rows to {@code loader}, which must read them now: the files may be replaced later.
   */
  static <T> T read(Path folder, StructType schema, Function<JavaRDD<Row>, T> loader)
      throws IOException {
    try {
      return loader.apply(
          SparkSession.active()
              .read()
              .schema(schema)
              .option("parquet.page.verify-checksum.enabled", true)
              .option("ignoreCorruptFiles", false)
              .parquet(Locations.literal(folder.toString()))
              .javaRDD());
    } catch (RuntimeException e) {
      throw e;
    } catch (Exception e) {
      // Spark throws its own checked exceptions without declaring them.
      throw new IOException(folder + " cannot be read: " + e.getMessage(), e);
    }
  }
}
