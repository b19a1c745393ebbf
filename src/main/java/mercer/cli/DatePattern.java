package mercer.cli;

import java.io.Serializable;
import java.text.Format;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A way to write dates, each of which a time and a zone may follow, or to write times of day. The
 * letters are those of {@link java.time.format.DateTimeFormatter}.
 */
final class DatePattern implements Serializable {
  private static final long serialVersionUID = 1;
  private static final int FIRST_TWO_DIGIT_YEAR = 1969;

  static final DatePattern ISO = new DatePattern("yyyy-MM-dd");

  /** Those that are recognised without being asked for. */
  static final List<DatePattern> COMMON =
      Stream.concat(
              Stream.of(
                      "dd/MM/yyyy", "MM/dd/yyyy", "yyyy/MM/dd", "dd/MM/yy", "MM/dd/yy", "yy/MM/dd")
                  .flatMap(order -> Stream.of("/", "-", ".").map(mark -> order.replace("/", mark))),
              Stream.of(
                  "yyyy-MM",
                  "d MMM yyyy",
                  "d-MMM-yyyy",
                  "d-MMM-yy",
                  "MMM d[,] yyyy",
                  "MMM yyyy",
                  "HH:mm[:ss]",
                  "hh:mm[:ss] a",
                  "HH.mm.ss"))
          .map(DatePattern::new)
          .toList();

  private final String text;
  private final boolean timeOfDay;
  private transient volatile @Nullable Format format;

  private DatePattern(String text) {
    this.text = text;
    timeOfDay = !text.replaceAll("'[^']*'", "").matches(".*[yuYMdD].*");
  }

  /** A pattern that a user wrote, or a model saved. */
  static DatePattern of(String text) {
    DatePattern pattern = new DatePattern(text);
    try {
      pattern.format = pattern.build();
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "--date-format needs a pattern such as dd/MM/yyyy, not '" + text + "'", e);
    }
    return pattern;
  }

  String text() {
    return text;
  }

  boolean isTimeOfDay() {
    return timeOfDay;
  }

  boolean isIso() {
    return text.equals(ISO.text);
  }

  /**
   * Microseconds since 1970, in UTC unless the cell has a zone, or since midnight for a time of
   * day. Null if the cell is not written this way.
   */
  @Nullable Long micros(String cell) {
    Format known = format;
    if (known == null) {
      known = build();
      format = known;
    }
    ParsePosition position = new ParsePosition(0);
    TemporalAccessor fields;
    try {
      fields = (TemporalAccessor) known.parseObject(cell, position);
    } catch (DateTimeException offsetOutOfRange) {
      return null;
    }
    if (fields == null || position.getIndex() < cell.length()) {
      return null;
    }
    LocalTime time = fields.query(TemporalQueries.localTime());
    if (time == null
        && (timeOfDay
            || fields.isSupported(ChronoField.MINUTE_OF_HOUR)
            || fields.isSupported(ChronoField.HOUR_OF_AMPM))) {
      return null;
    }
    LocalDate date = timeOfDay ? LocalDate.EPOCH : date(fields);
    if (date == null) {
      return null;
    }
    ZoneId zone = Objects.requireNonNullElse(fields.query(TemporalQueries.zone()), ZoneOffset.UTC);
    Instant instant =
        date.atTime(time == null ? LocalTime.MIDNIGHT : time).atZone(zone).toInstant();
    return instant.getEpochSecond() * 1_000_000 + instant.getLong(ChronoField.MICRO_OF_SECOND);
  }

  /** A month or a year stands for its first day. */
  private static @Nullable LocalDate date(TemporalAccessor fields) {
    LocalDate date = fields.query(TemporalQueries.localDate());
    if (date != null
        || !fields.isSupported(ChronoField.YEAR)
        || fields.isSupported(ChronoField.DAY_OF_MONTH)) {
      return date;
    }
    long month =
        fields.isSupported(ChronoField.MONTH_OF_YEAR)
            ? fields.getLong(ChronoField.MONTH_OF_YEAR)
            : 1;
    return ChronoField.MONTH_OF_YEAR.range().isValidValue(month)
        ? LocalDate.of(fields.get(ChronoField.YEAR), (int) month, 1)
        : null;
  }

  private Format build() {
    // Spreadsheets write DD/MM/YYYY, drop leading zeros, and shorten the names of months or not.
    String relaxed =
        text.replace('Y', 'y')
            .replaceAll("(?<!D)DD(?!D)", "dd")
            .replaceAll("(?<![A-Za-z])([dMHh])\\1(?![A-Za-z])", "$1")
            .replaceAll("M{3,4}", "[MMMM][MMM]");
    DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder().parseCaseInsensitive();
    String[] aroundYear = relaxed.split("(?<!y)yy(?!y)", 2);
    builder.appendPattern(aroundYear[0]);
    if (aroundYear.length > 1) {
      builder
          .appendValueReduced(ChronoField.YEAR_OF_ERA, 2, 2, FIRST_TWO_DIGIT_YEAR)
          .appendPattern(aroundYear[1]);
    }
    if (!timeOfDay) {
      builder
          .appendPattern("[[,] h:mm[:ss] a][['T'][,][ ]H:mm[:ss")
          .appendFraction(ChronoField.NANO_OF_SECOND, 0, 9, true)
          .appendPattern("][[ ][XXX][XX][X]['UTC']]]")
          .parseDefaulting(ChronoField.ERA, 1);
    }
    return builder.toFormatter(Locale.US).withResolverStyle(ResolverStyle.STRICT).toFormat();
  }
}
