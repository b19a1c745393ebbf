package mercer.frame;

import java.util.Arrays;
import java.util.List;
import mercer.data.Spelling;
import org.apache.spark.ml.param.Params;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Finds columns by their literal names, dots and backticks included. */
public final class Columns {
  private Columns() {}

  /** The names that {@code name} may mean: those equal to it, or else those equal but for case. */
  public static List<String> matches(List<String> names, String name) {
    List<String> exact = names.stream().filter(name::equals).toList();
    return exact.isEmpty() ? names.stream().filter(name::equalsIgnoreCase).toList() : exact;
  }

  /** The one name that {@code name} means; {@code role} says in an error who asked for it. */
  public static String resolve(List<String> names, String name, String role) {
    List<String> matches = matches(names, name);
    if (matches.isEmpty()) {
      throw new IllegalArgumentException(
          "%s: there is no column '%s'; %s".formatted(role, name, Spelling.suggest(name, names)));
    }
    if (matches.size() > 1) {
      throw new IllegalArgumentException(
          "%s: %d columns are named '%s'; rename all but one"
              .formatted(role, matches.size(), name));
    }
    return matches.get(0);
  }

  public static boolean exists(StructType schema, String name) {
    return !matches(Arrays.asList(schema.fieldNames()), name).isEmpty();
  }

  static StructField find(StructType schema, String name, String role) {
    return schema.apply(resolve(Arrays.asList(schema.fieldNames()), name, role));
  }

  /** A reference to the column of exactly this name. */
  public static Column named(String name) {
    return functions.col("`" + name.replace("`", "``") + "`");
  }

  /** Up to this many rows, chosen by a hash of these columns and so the same in any order. */
  public static Dataset<Row> sample(Dataset<Row> rows, List<String> names, int count, long seed) {
    return rows.orderBy(hash(rows.schema(), names, seed)).limit(count);
  }

  public static Column hash(StructType schema, List<String> names, long seed) {
    Column[] columns =
        names.stream()
            .map(name -> named(find(schema, name, "The inputs").name()))
            .toArray(Column[]::new);
    return functions.xxhash64(functions.lit(seed), functions.struct(columns));
  }

  /** One number of a feature column, as a stage reads it. */
  public static Column value(StructType schema, String name, int entry) {
    SourceColumn column = SourceColumn.feature(schema, name, "The inputs");
    UDF1<Object, Double> pick = value -> RowReader.toArray(value)[entry];
    return column.isWide()
        ? functions.udf(pick, DataTypes.DoubleType).apply(column.value())
        : column.value();
  }

  /** The schema with one more column, which the param {@code role} names. */
  static StructType append(
      StructType schema, String name, String role, DataType type, Metadata metadata) {
    if (exists(schema, name)) {
      throw new IllegalArgumentException(
          "%s: a column '%s' already exists; set %s to another name".formatted(role, name, role));
    }
    return schema.add(name, type, true, metadata);
  }

  /** The text of a param, such as the name of a column; empty if the stage has no such param. */
  public static String param(Params stage, String name) {
    return stage.hasParam(name) ? (String) stage.getOrDefault(stage.getParam(name)) : "";
  }
}
