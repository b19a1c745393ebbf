package mercer.cli;

import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mercer.cli.CellReader.Kind;
import mercer.cli.Notation.Mark;

/**
 * What the first cells of a column say of it. They vote, so that a stray word among numbers is an
 * error later and does not make the column text.
 */
final class ColumnSurvey {
  private static final int ENOUGH_CELLS = 1000;
  private static final int MOST_CATEGORIES = 100;

  /** How numbers, amounts, dates, times and nested JSON start. */
  private static final Pattern FIGURE =
      Pattern.compile("(?isU)[-+−<>(\\[{\"\\p{Sc}\\s]*+[.,]?\\d.*+|true|false");

  private static final Pattern DIGIT = Pattern.compile("\\d");

  private final String column;
  private final Markers markers;
  private final List<DatePattern> given;
  private final Map<DatePattern, Integer> matches = new HashMap<>();
  private final Map<Mark, Integer> marks = new EnumMap<>(Mark.class);
  private final Set<String> values = new LinkedHashSet<>();
  private boolean thousands;
  private int filled;
  private int words;
  private String example = "";

  /** The patterns {@code given} are preferred to the common ones. */
  ColumnSurvey(String column, Markers markers, List<DatePattern> given) {
    this.column = column;
    this.markers = markers;
    this.given = given;
  }

  void add(String written) {
    String cell = Names.tidy(written);
    if (markers.isMissingFigure(cell)) {
      return;
    }
    example = filled++ == 0 ? cell : example;
    if (values.size() <= MOST_CATEGORIES) {
      values.add(cell);
    }
    boolean point = Mark.POINT.read(cell) != null;
    boolean comma = Mark.COMMA.read(cell) != null;
    if (point != comma) {
      Mark mark = point ? Mark.POINT : Mark.COMMA;
      marks.merge(mark, 1, Integer::sum);
      thousands |= mark.separatesThousandsIn(cell);
    }
    words += FIGURE.matcher(cell).matches() ? 0 : 1;
    if (DIGIT.matcher(cell).find()) {
      Stream.concat(given.stream(), point || comma ? Stream.empty() : DatePattern.COMMON.stream())
          .filter(pattern -> pattern.micros(cell) != null)
          .forEach(pattern -> matches.merge(pattern, 1, Integer::sum));
    }
  }

  /** Whether more cells are of no use. A day after the 12th may come late. */
  boolean isSettled() {
    return filled >= ENOUGH_CELLS && (!isDated() || likeliest().size() == 1);
  }

  boolean isEmpty() {
    return filled == 0;
  }

  /** The different cells so far; none if they are too many for categories. */
  List<String> categories() {
    return values.size() > MOST_CATEGORIES ? List.of() : List.copyOf(values);
  }

  /** The cells that are numbers with this decimal mark alone. */
  int votes(Mark mark) {
    return marks.getOrDefault(mark, 0);
  }

  /** Whether a cell such as 1,234.5 showed that thousands are separated. */
  boolean hasThousands() {
    return thousands;
  }

  Kind kind() {
    if (isDated()) {
      return likeliest().get(0).isTimeOfDay() ? Kind.TIME_OF_DAY : Kind.DATE;
    }
    return 2 * words > filled ? Kind.TEXT : Kind.NUMBER;
  }

  /** The pattern of a column of dates or times, which must be beyond doubt. */
  DatePattern pattern() {
    List<DatePattern> likeliest = likeliest();
    if (likeliest.size() > 1) {
      throw new IllegalArgumentException(
          "Column '%s' has dates such as '%s', which can be read in more than one way; give %s"
              .formatted(
                  column,
                  CellReader.shown(example),
                  likeliest.stream()
                      .map(pattern -> "--date-format " + pattern.text())
                      .collect(Collectors.joining(" or "))));
    }
    return likeliest.isEmpty() ? DatePattern.ISO : likeliest.get(0);
  }

  private boolean isDated() {
    return matches.values().stream().anyMatch(count -> 2 * count > filled);
  }

  /** A given pattern stands against the cells, so that those which contradict it are errors. */
  private List<DatePattern> likeliest() {
    List<DatePattern> stated = mostMatched(given);
    List<DatePattern> common = mostMatched(DatePattern.COMMON);
    if (!stated.isEmpty() || common.isEmpty()) {
      return stated;
    }
    DatePattern seen = common.get(0);
    List<DatePattern> rivals =
        given.stream().filter(pattern -> pattern.isTimeOfDay() == seen.isTimeOfDay()).toList();
    return seen.isIso() || rivals.isEmpty() ? common : rivals.subList(0, 1);
  }

  private List<DatePattern> mostMatched(List<DatePattern> patterns) {
    int most = patterns.stream().map(this::count).max(Comparator.naturalOrder()).orElse(0);
    return patterns.stream().filter(pattern -> most > 0 && count(pattern) == most).toList();
  }

  private int count(DatePattern pattern) {
    return matches.getOrDefault(pattern, 0);
  }
}
