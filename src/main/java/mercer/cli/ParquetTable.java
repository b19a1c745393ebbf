package mercer.cli;

import java.util.Collection;
import java.util.List;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Parquet, or any other rows whose columns already have types. */
record ParquetTable(Dataset<Row> frame) implements Table {
  @Override
  public List<String> header() {
    return List.of(frame.columns());
  }

  @Override
  public Dataset<Row> read(
      Collection<String> numeric,
      Collection<String> textual,
      boolean missingAllowed,
      boolean forOutput) {
    if (!forOutput || frame.inputFiles().length <= 1) {
      return frame;
    }
    // Spark deals out the parts of a folder by size, not by name.
    Column file = frame.metadataColumn("_metadata");
    return frame.sort(file.getField("file_path"), file.getField("row_index"));
  }

  @Override
  public List<String> textual(List<String> columns) {
    return List.of();
  }

  @Override
  public boolean isText() {
    return false;
  }
}
