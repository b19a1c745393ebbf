package mercer.frame;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.apache.spark.ml.attribute.Attribute;
import org.apache.spark.ml.attribute.AttributeGroup;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * A DataFrame column that a stage reads.
 *
 * @param value the column as a double, a vector or an array of doubles
 */
record SourceColumn(StructField field, Column value) {
  private static final double SECONDS_PER_DAY = 86_400;

  /** A column of one number per row. */
  static SourceColumn number(StructType schema, String name, String role) {
    StructField field = Columns.find(schema, name, role);
    if (!(field.dataType() instanceof NumericType)) {
      throw wrongType(field, role, "numbers");
    }
    return new SourceColumn(field, Columns.named(field.name()).cast(DataTypes.DoubleType));
  }

  /** A column of one or more inputs per row. Dates and times count in days since 1970. */
  static SourceColumn feature(StructType schema, String name, String role) {
    StructField field = Columns.find(schema, name, role);
    DataType type = field.dataType();
    Column column = Columns.named(field.name());
    Column value;
    if (type instanceof NumericType || type.equals(DataTypes.BooleanType)) {
      value = column.cast(DataTypes.DoubleType);
    } else if (type.equals(SQLDataTypes.VectorType())) {
      value = column;
    } else if (type instanceof ArrayType array && array.elementType() instanceof NumericType) {
      value = column.cast(DataTypes.createArrayType(DataTypes.DoubleType));
    } else if (type.equals(DataTypes.DateType)) {
      value = functions.unix_date(column).cast(DataTypes.DoubleType);
    } else if (type.equals(DataTypes.TimestampType)) {
      value = column.cast(DataTypes.DoubleType).divide(SECONDS_PER_DAY);
    } else if (type.equals(DataTypes.TimestampNTZType)) {
      Column sinceEpoch = column.minus(functions.expr("TIMESTAMP_NTZ '1970-01-01 00:00:00'"));
      value = sinceEpoch.cast("decimal(20,6)").cast(DataTypes.DoubleType).divide(SECONDS_PER_DAY);
    } else {
      throw wrongType(field, role, "numbers, dates, numeric arrays or ml.linalg vectors");
    }
    return new SourceColumn(field, value);
  }

  /** The number of inputs, where the schema tells. */
  OptionalInt declaredWidth() {
    if (!isVector() && !isArray()) {
      return OptionalInt.of(1);
    }
    int size = isVector() ? AttributeGroup.fromStructField(field).size() : -1;
    return size < 0 ? OptionalInt.empty() : OptionalInt.of(size);
  }

  /** The names of its inputs: those in a vector's metadata, or else the column's own. */
  List<String> inputNames(int width) {
    if (!isVector() && !isArray()) {
      return List.of(field.name());
    }
    Attribute[] attributes =
        isVector()
            ? AttributeGroup.fromStructField(field).attributes().getOrElse(() -> null)
            : null;
    return IntStream.range(0, width)
        .mapToObj(
            index ->
                Optional.ofNullable(attributes)
                    .filter(all -> index < all.length && all[index].name().isDefined())
                    .map(all -> all[index].name().get())
                    .orElse(field.name() + "_" + index))
        .toList();
  }

  private boolean isVector() {
    return field.dataType().equals(SQLDataTypes.VectorType());
  }

  private boolean isArray() {
    return field.dataType() instanceof ArrayType;
  }

  private static IllegalArgumentException wrongType(StructField field, String role, String wanted) {
    return new IllegalArgumentException(
        "%s: column '%s' has type %s, but must hold %s; convert it or leave it out"
            .formatted(role, field.name(), field.dataType().simpleString(), wanted));
  }
}
