package mercer.cli;

import java.io.Serializable;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/**
 * Turns the text of one column's cells into values.
 *
 * @param pattern that of its dates or times of day; of no account for the other kinds
 * @param categories those that the fit saw
 */
record CellReader(
    String column,
    Kind kind,
    DatePattern pattern,
    Notation notation,
    Markers markers,
    List<String> categories)
    implements Serializable {
  private static final double MICROS_PER_HOUR = 3.6e9;
  private static final int SHOWN_CHARACTERS = 40;
  private static final Pattern WHOLE = Pattern.compile("(-?\\d+)\\.0");

  enum Kind {
    NUMBER,
    TEXT,
    DATE,
    /** A number of hours. */
    TIME_OF_DAY,
    /** One of two words, as 0 or 1. */
    CLASS;

    boolean isWords() {
      return this == TEXT || this == CLASS;
    }
  }

  /**
   * The cell's value, of {@link #type}; null if it is missing.
   *
   * @throws IllegalArgumentException if it is not of the column's kind
   */
  @Nullable Object read(String written) {
    String cell = Names.tidy(written);
    if (kind.isWords() ? markers.isMissingText(cell) : markers.isMissingFigure(cell)) {
      return null;
    }
    return switch (kind) {
      case TEXT -> category(cell);
      case NUMBER -> number(cell);
      case DATE -> micros(cell);
      case TIME_OF_DAY -> hours(cell);
      case CLASS -> code(cell);
    };
  }

  DataType type() {
    return switch (kind) {
      case TEXT -> DataTypes.StringType;
      case NUMBER, TIME_OF_DAY, CLASS -> DataTypes.DoubleType;
      case DATE -> DataTypes.LongType;
    };
  }

  /** A column of the values of {@link #read}, as a stage takes it. */
  Column typed(Column values) {
    return kind == Kind.DATE ? functions.timestamp_micros(values) : values;
  }

  String description() {
    return switch (kind) {
      case TEXT -> "text";
      case NUMBER -> notation.decimal() == Notation.Mark.COMMA ? "number, decimal comma" : "number";
      case DATE -> "date, " + pattern.text();
      case TIME_OF_DAY -> "time of day in hours, " + pattern.text();
      case CLASS -> "classes " + String.join(" and ", categories);
    };
  }

  /** A code that went through a column of numbers, and came back as 2.0, is still 2. */
  private String category(String cell) {
    Matcher whole = WHOLE.matcher(cell);
    return whole.matches() && !categories.contains(cell) && categories.contains(whole.group(1))
        ? whole.group(1)
        : cell;
  }

  private double code(String cell) {
    if (!categories.contains(cell)) {
      throw refusal(
          cell,
          "which is not among the " + description() + "; correct it, or mark it with --missing");
    }
    return categories.indexOf(cell);
  }

  private @Nullable Double number(String cell) {
    Double value = notation.parse(cell);
    if (value != null) {
      return markers.numbers().contains(value) ? null : value;
    }
    if (cell.equalsIgnoreCase("true") || cell.equalsIgnoreCase("false")) {
      return cell.equalsIgnoreCase("true") ? 1.0 : 0.0;
    }
    if (Notation.isAmbiguous(cell)) {
      throw refusal(
          cell,
          "whose mark may be a decimal one or separate thousands; give --decimal point or --decimal comma");
    }
    throw refusal(
        cell,
        Notation.either(cell) != null
            ? "but the decimal mark is taken to be a %s; correct the cell, or give --decimal"
                .formatted(notation.decimal() == Notation.Mark.COMMA ? "comma" : "point")
            : "which is not a number; correct it (or delete a row of units), mark it with --missing, or fit with --categorical, --date-format or --exclude for the column");
  }

  /** Dates in ISO form, as {@code design} and {@code suggest} write them, are always read. */
  private long micros(String cell) {
    Long micros = pattern.micros(cell);
    if (micros == null) {
      micros = DatePattern.ISO.micros(cell);
    }
    if (micros == null) {
      throw notOfPattern(cell, "date");
    }
    return micros;
  }

  /** So are plain hours. */
  private double hours(String cell) {
    Long micros = pattern.micros(cell);
    if (micros != null) {
      return micros / MICROS_PER_HOUR;
    }
    Double hours = Notation.PLAIN.parse(cell);
    if (hours == null || hours < 0 || hours > 24) {
      throw notOfPattern(cell, "time");
    }
    return hours;
  }

  private IllegalArgumentException notOfPattern(String cell, String noun) {
    return refusal(
        cell,
        "which is not a %s of the form %s; correct it, mark it with --missing, or give --date-format"
            .formatted(noun, pattern.text()));
  }

  private IllegalArgumentException refusal(String cell, String reason) {
    return new IllegalArgumentException(
        "column '%s' has '%s', %s".formatted(column, shown(cell), reason));
  }

  /** The start of a cell, for a message. */
  static String shown(String cell) {
    return StringUtils.left(cell.lines().findFirst().orElse(""), SHOWN_CHARACTERS);
  }
}
