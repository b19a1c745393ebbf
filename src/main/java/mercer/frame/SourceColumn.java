package mercer.frame;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Stream;
import mercer.data.InputType;
import mercer.data.Schema;
import org.apache.spark.ml.attribute.Attribute;
import org.apache.spark.ml.attribute.AttributeGroup;
import org.apache.spark.ml.attribute.NominalAttribute;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * A DataFrame column that a stage reads.
 *
 * @param value the column as a double, a vector, a string, a graph, or an array of doubles or
 *     strings
 * @param type that of its input; a number for a vector or a numeric array, whose entries may differ
 */
record SourceColumn(StructField field, Column value, InputType type) {
  private static final double SECONDS_PER_DAY = 86_400;

  /** A column of one number per row. */
  static SourceColumn number(StructType schema, String name, String role) {
    StructField field = Columns.find(schema, name, role);
    if (!(field.dataType() instanceof NumericType)) {
      throw wrongType(field, role, "numbers");
    }
    return new SourceColumn(
        field, Columns.named(field.name()).cast(DataTypes.DoubleType), InputType.NUMBER);
  }

  /** A column of one number, or of a vector or an array of them, per row. */
  static SourceColumn numbers(StructType schema, String name, String role) {
    DataType type = Columns.find(schema, name, role).dataType();
    boolean wide =
        type.equals(SQLDataTypes.VectorType())
            || (type instanceof ArrayType array && array.elementType() instanceof NumericType);
    return wide ? feature(schema, name, role) : number(schema, name, role);
  }

  /** A column of one or more inputs per row. */
  static SourceColumn feature(StructType schema, String name, String role) {
    StructField field = Columns.find(schema, name, role);
    DataType type = field.dataType();
    Column column = Columns.named(field.name());
    if (type instanceof NumericType || type.equals(DataTypes.BooleanType)) {
      boolean nominal = attribute(field).isNominal();
      return new SourceColumn(
          field,
          column.cast(DataTypes.DoubleType),
          nominal ? InputType.CATEGORY : InputType.NUMBER);
    } else if (type.equals(SQLDataTypes.VectorType())) {
      return new SourceColumn(field, column, InputType.NUMBER);
    } else if (type instanceof ArrayType array && array.elementType() instanceof NumericType) {
      return new SourceColumn(field, column.cast("array<double>"), InputType.NUMBER);
    } else if (type instanceof ArrayType array && array.elementType() instanceof StringType) {
      return new SourceColumn(field, column.cast("array<string>"), InputType.ITEMS);
    } else if (type instanceof StringType) {
      return new SourceColumn(field, column.cast("string"), InputType.TEXT);
    } else if (isGraph(type)) {
      Column parts =
          functions.struct(
              column.getField("labels").cast("array<string>").as("labels"),
              column.getField("edges").cast("array<array<int>>").as("edges"));
      return new SourceColumn(field, parts, InputType.GRAPH);
    }
    return new SourceColumn(field, days(field, role), InputType.TIME);
  }

  /** Whether its rows are vectors or arrays of numbers. */
  boolean isWide() {
    return isVector() || (type == InputType.NUMBER && field.dataType() instanceof ArrayType);
  }

  /** The numbers in each row, where the schema tells; 1 for an input of another kind. */
  OptionalInt declaredWidth() {
    if (!isWide()) {
      return OptionalInt.of(1);
    }
    int size = isVector() ? AttributeGroup.fromStructField(field).size() : -1;
    return size < 0 ? OptionalInt.empty() : OptionalInt.of(size);
  }

  /**
   * Its inputs, named as in a vector's metadata or else after the column. A sparse vector is one.
   */
  List<Schema.Field> inputs(int width, boolean sparse) {
    if (type == InputType.CATEGORY) {
      return List.of(new Schema.Field(field.name(), type, 1, labels(attribute(field))));
    }
    if (!isWide() || sparse) {
      return List.of(new Schema.Field(field.name(), sparse ? InputType.SPARSE : type, width));
    }
    Attribute[] attributes =
        isVector()
            ? AttributeGroup.fromStructField(field).attributes().getOrElse(() -> new Attribute[0])
            : new Attribute[0];
    List<Schema.Field> inputs = new ArrayList<>();
    for (int index = 0; index < width; index++) {
      boolean named = index < attributes.length && attributes[index].name().isDefined();
      boolean nominal = index < attributes.length && attributes[index].isNominal();
      inputs.add(
          new Schema.Field(
              named ? attributes[index].name().get() : field.name() + "_" + index,
              nominal ? InputType.CATEGORY : InputType.NUMBER,
              1,
              nominal ? labels(attributes[index]) : List.of()));
    }
    return inputs;
  }

  private static Attribute attribute(StructField field) {
    return Attribute.fromStructField(
        new StructField("code", DataTypes.DoubleType, true, field.metadata()));
  }

  /** Without the one that {@code StringIndexer} adds for unseen values. */
  private static List<String> labels(Attribute nominal) {
    return Stream.of(((NominalAttribute) nominal).values().<String[]>getOrElse(() -> new String[0]))
        .filter(label -> !label.equals("__unknown"))
        .toList();
  }

  private boolean isVector() {
    return field.dataType().equals(SQLDataTypes.VectorType());
  }

  private static boolean isGraph(DataType type) {
    return type instanceof StructType struct
        && List.of(struct.fieldNames()).containsAll(List.of("labels", "edges"))
        && struct.apply("labels").dataType() instanceof ArrayType
        && struct.apply("edges").dataType() instanceof ArrayType edges
        && edges.elementType() instanceof ArrayType edge
        && List.of(DataTypes.IntegerType, DataTypes.LongType, DataTypes.ShortType)
            .contains(edge.elementType());
  }

  /** Dates and times count in days since 1970. */
  private static Column days(StructField field, String role) {
    Column column = Columns.named(field.name());
    if (field.dataType().equals(DataTypes.DateType)) {
      return functions.unix_date(column).cast(DataTypes.DoubleType);
    } else if (field.dataType().equals(DataTypes.TimestampType)) {
      return column.cast(DataTypes.DoubleType).divide(SECONDS_PER_DAY);
    } else if (field.dataType().equals(DataTypes.TimestampNTZType)) {
      Column sinceEpoch = column.minus(functions.expr("TIMESTAMP_NTZ '1970-01-01 00:00:00'"));
      return sinceEpoch.cast("decimal(20,6)").cast(DataTypes.DoubleType).divide(SECONDS_PER_DAY);
    }
    throw wrongType(
        field,
        role,
        "numbers, dates, strings, arrays of numbers or strings, ml.linalg vectors, or graphs as struct<labels: array<string>, edges: array<array<int>>>");
  }

  static IllegalArgumentException wrongType(StructField field, String role, String wanted) {
    return new IllegalArgumentException(
        "%s: column '%s' has type %s, but must hold %s; convert it or leave it out"
            .formatted(role, field.name(), field.dataType().simpleString(), wanted));
  }
}
