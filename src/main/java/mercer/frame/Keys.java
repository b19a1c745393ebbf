package mercer.frame;

import java.math.BigDecimal;
import mercer.data.InputType;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** The keys of groups. They are compared as text, in which 7, 7.0 and "7" are the same. */
public final class Keys {
  private Keys() {}

  /** The type of a key column, in SQL. */
  public static String type(StructType schema, String name) {
    return column(schema, name).field().dataType().sql();
  }

  /** The text of a key column. */
  public static Column text(StructType schema, String name) {
    return column(schema, name).value();
  }

  /** The text of one key. */
  public static String text(Object key) {
    if (key instanceof BigDecimal decimal) {
      return decimal.stripTrailingZeros().toPlainString();
    }
    return key instanceof Number number
            && number.doubleValue() == Math.rint(number.doubleValue())
            && Math.abs(number.doubleValue()) < 1e18
        ? Long.toString(number.longValue())
        : key.toString();
  }

  static SourceColumn column(StructType schema, String name) {
    StructField field = Columns.find(schema, name, "groupCol");
    DataType type = field.dataType();
    Column key = Columns.named(field.name());
    Column text = key.cast(DataTypes.StringType);
    if (type instanceof NumericType) {
      if (type instanceof DecimalType decimal && decimal.scale() > 0) {
        text = functions.regexp_replace(text, "\\.?0+$", "");
      }
      Column whole = key.cast(DataTypes.LongType);
      Column asWhole =
          functions.when(whole.equalTo(key), whole.cast(DataTypes.StringType)).otherwise(text);
      text =
          functions.when(key.between(-1e18, 1e18), asWhole).when(functions.not(key.isNaN()), text);
    } else if (!(type instanceof StringType
        || type.equals(DataTypes.BooleanType)
        || type.equals(DataTypes.DateType))) {
      throw SourceColumn.wrongType(field, "groupCol", "strings, numbers, booleans or dates");
    }
    return new SourceColumn(field, text, InputType.TEXT);
  }
}
