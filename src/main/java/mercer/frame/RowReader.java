package mercer.frame;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/**
 * Reads the values of {@link SourceColumn}s into one array of finite numbers.
 *
 * @param strict whether a missing value is an error
 */
record RowReader(List<Part> parts, boolean strict) implements Serializable {
  /** Squares and sums of squares of numbers up to this size cannot overflow. */
  private static final double LARGEST = 1e100;

  /**
   * One field of the row.
   *
   * @param width how many numbers it must hold
   * @param signed whether they may be negative
   */
  record Part(String column, int width, boolean signed) implements Serializable {}

  /** How many numbers a field holds; -1 if it is null. */
  static int width(Row row, int field) {
    Object value = row.get(field);
    if (value == null) {
      return -1;
    }
    return value instanceof Double
        ? 1
        : value instanceof Vector vector ? vector.size() : row.getList(field).size();
  }

  /** Whether no value in the row is null, NaN or infinite. */
  static boolean isComplete(Row row) {
    for (int field = 0; field < row.size(); field++) {
      Object value = row.get(field);
      double[] stored =
          value instanceof Vector vector ? vector.toSparse().values() : numbers(row, field);
      if (!Arrays.stream(stored).allMatch(Double::isFinite)) {
        return false;
      }
    }
    return true;
  }

  /** The row's numbers, or null if one is missing and that is allowed. */
  double @Nullable [] read(Row row) {
    int total = 0;
    for (Part part : parts) {
      total += part.width();
    }
    double[] values = new double[total];
    int next = 0;
    for (int field = 0; field < parts.size(); field++) {
      Part part = parts.get(field);
      if (row.isNullAt(field)) {
        return missing(part, "a null");
      }
      int width = width(row, field);
      if (width != part.width()) {
        throw invalid(
            part, "a row of size " + width + ", but its rows must all have size " + part.width());
      }
      for (double value : numbers(row, field)) {
        if (!Double.isFinite(value)) {
          return missing(part, Double.isNaN(value) ? "a NaN or null value" : "an infinite value");
        }
        if (Math.abs(value) > LARGEST) {
          throw invalid(part, "the value " + value + ", which is too large; the limit is 1e100");
        }
        if (value < 0 && !part.signed()) {
          throw invalid(part, "the negative value " + value + ", but must be 0 or more");
        }
        values[next++] = value;
      }
    }
    return values;
  }

  private static double[] numbers(Row row, int field) {
    Object value = row.get(field);
    if (value == null) {
      return new double[] {Double.NaN};
    } else if (value instanceof Double number) {
      return new double[] {number};
    } else if (value instanceof Vector vector) {
      return vector.toArray();
    }
    return row.<Double>getList(field).stream()
        .mapToDouble(x -> x == null ? Double.NaN : x)
        .toArray();
  }

  private double @Nullable [] missing(Part part, String what) {
    if (strict) {
      throw invalid(part, what + "; fill it in, or set handleInvalid to skip or keep");
    }
    return null;
  }

  private static IllegalArgumentException invalid(Part part, String problem) {
    return new IllegalArgumentException("Column '" + part.column() + "' has " + problem);
  }
}
