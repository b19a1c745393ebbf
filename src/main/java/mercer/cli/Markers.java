package mercer.cli;

import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;

/**
 * What stands for a missing value.
 *
 * @param given those of {@code --missing}
 * @param numbers the values of those that are numbers, so that -200 also stands for -200.0
 */
record Markers(List<String> given, List<Double> numbers) implements Serializable {
  private static final Set<String> USUAL =
      Set.of("na", "n/a", "#n/a", "nan", "null", "none", "inf", "-inf", "infinity", "-infinity");

  static Markers of(List<String> given) {
    List<String> tidy = given.stream().map(Names::tidy).toList();
    return new Markers(
        tidy,
        tidy.stream()
            .filter(marker -> !Notation.isAmbiguous(marker) || marker.contains("."))
            .map(Notation::either)
            .filter(Objects::nonNull)
            .toList());
  }

  /** Among words, NA and None may be categories. */
  boolean isMissingText(String cell) {
    return cell.isEmpty() || given.contains(cell);
  }

  boolean isMissingFigure(String cell) {
    return isMissingText(cell) || USUAL.contains(cell.toLowerCase(Locale.ROOT));
  }
}
