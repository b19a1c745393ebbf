package mercer.cli;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mercer.cli.CellReader.Kind;
import mercer.frame.Columns;
import mercer.frame.Keys;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.jspecify.annotations.Nullable;

/**
 * Parquet, or any other rows whose columns already have types. Strings are read like the cells of a
 * text file.
 */
record ParquetTable(Dataset<Row> frame) implements Table {
  private static final int SCANNED_ROWS = 100_000;

  @Override
  public List<String> header() {
    return titles().stream().map(Names::of).toList();
  }

  @Override
  public List<String> titles() {
    return List.of(frame.columns());
  }

  @Override
  public String delimiter() {
    return "";
  }

  @Override
  public boolean isText() {
    return false;
  }

  @Override
  public boolean holdsText(String column) {
    return type(column) instanceof StringType;
  }

  @Override
  public void scan(List<String> columns, Predicate<List<String>> wantsMore) {
    Iterator<Row> rows =
        frame
            .select(
                columns.stream()
                    .map(name -> functions.coalesce(stored(name), functions.lit("")))
                    .toArray(Column[]::new))
            .limit(SCANNED_ROWS)
            .toLocalIterator();
    boolean more = true;
    while (more && rows.hasNext()) {
      more =
          wantsMore.test(
              IntStream.range(0, columns.size()).mapToObj(rows.next()::getString).toList());
    }
  }

  @Override
  public Dataset<Row> read(List<CellReader> readers, boolean missingAllowed, boolean forOutput) {
    List<String> header = header();
    List<Column> sources = titles().stream().map(Columns::named).toList();
    List<Column> columns = new ArrayList<>();
    IntStream.range(0, header.size())
        .forEach(index -> columns.add(sources.get(index).as(header.get(index))));
    for (CellReader reader : readers) {
      int index = header.indexOf(reader.column());
      columns.set(index, values(reader).as(reader.column()));
      if (forOutput) {
        columns.add(sources.get(index).as(Table.source(index)));
      }
    }
    if (!missingAllowed && !readers.isEmpty()) {
      checkIsComplete(readers);
    }
    return (forOutput ? inOrder() : frame).select(columns.toArray(Column[]::new));
  }

  /** Spark deals out the parts of a folder by size, not by name. */
  private Dataset<Row> inOrder() {
    if (frame.inputFiles().length <= 1) {
      return frame;
    }
    Column file = frame.metadataColumn("_metadata");
    return frame.sort(file.getField("file_path"), file.getField("row_index"));
  }

  private Column values(CellReader reader) {
    Column column = stored(reader.column());
    DataType type = type(reader.column());
    boolean scalar = type instanceof NumericType || type.equals(DataTypes.BooleanType);
    // Codes as categories, and numbers such as 20240131 that a pattern makes dates.
    boolean asText =
        scalar
            && (reader.kind() == Kind.TEXT || !reader.pattern().isIso())
            && reader.kind() != Kind.TIME_OF_DAY;
    if (type instanceof StringType || asText) {
      UDF1<@Nullable String, @Nullable Object> read =
          cell -> cell == null ? null : reader.read(cell);
      Column text = asText ? Keys.text(frame.schema(), title(reader.column())) : column;
      return reader.typed(functions.udf(read, reader.type()).apply(text));
    }
    List<Double> markers = reader.markers().numbers();
    if (!(type instanceof NumericType) || markers.isEmpty()) {
      return column;
    }
    Stream<Object> inType =
        markers.stream()
            .map(
                marker -> type.equals(DataTypes.FloatType) ? (Object) marker.floatValue() : marker);
    return functions.when(functions.not(column.isin(inType.toArray())), column);
  }

  private void checkIsComplete(List<CellReader> readers) {
    List<Column> lacks = new ArrayList<>();
    for (CellReader reader : readers) {
      Column values = values(reader);
      DataType type = type(reader.column());
      boolean real =
          reader.kind() == Kind.NUMBER
              && (type.equals(DataTypes.DoubleType) || type.equals(DataTypes.FloatType));
      // Spark orders NaN above infinity.
      lacks.add(
          real
              ? values.isNull().or(functions.abs(values).geq(Double.POSITIVE_INFINITY))
              : values.isNull());
    }
    lacks.add(functions.array_contains(functions.array(lacks.toArray(Column[]::new)), true));
    Row counts =
        frame.select(lacks.stream().map(functions::count_if).toArray(Column[]::new)).first();
    if (counts.getLong(readers.size()) > 0) {
      Gaps gaps = new Gaps(readers.stream().map(CellReader::column).toList());
      gaps.addRows(counts.getLong(readers.size()));
      IntStream.range(0, readers.size()).forEach(index -> gaps.add(index, counts.getLong(index)));
      throw new IllegalArgumentException(gaps.explain());
    }
  }

  private String title(String column) {
    return titles().get(header().indexOf(column));
  }

  private Column stored(String column) {
    return Columns.named(title(column));
  }

  private DataType type(String column) {
    return frame.schema().apply(title(column)).dataType();
  }
}
