package mercer.cli;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.math3.stat.correlation.SpearmansCorrelation;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Finds, in the first training rows, inputs that were probably not meant as they are read. */
final class Suspects {
  private static final int SAMPLE_ROWS = 1000;

  /** Below this, the signs arise by chance. */
  private static final int FEWEST_ROWS = 10;

  private static final double SAME_ORDER = 0.9999;
  private static final Pattern IDENTIFIER =
      Pattern.compile("(?i:(.*[^a-z])?(id|uuid|index|serial|key))|.*[a-z]I[dD]|Unnamed: \\d+");

  private Suspects() {}

  static List<String> warnings(Dataset<Row> rows, List<String> inputs, List<String> labels) {
    List<Row> sample = rows.takeAsList(SAMPLE_ROWS);
    List<String> warnings = new ArrayList<>();
    for (String input : inputs) {
      List<Object> values = values(complete(sample, input), input);
      if (values.size() < FEWEST_ROWS) {
        continue;
      }
      List<String> signs = new ArrayList<>();
      // A sole input is there on purpose.
      if (inputs.size() > 1 && isIdentifier(input, values)) {
        signs.add("looks like an identifier; if it is one, --exclude it");
      }
      for (String label : labels) {
        List<Row> both = complete(complete(sample, input), label);
        if (inputs.size() > 1 && givesAway(values(both, input), values(both, label))) {
          signs.add(
              "gives the label '%s' away; if it is not known before the label, --exclude it"
                  .formatted(label));
        }
      }
      if (values.get(0) instanceof String) {
        signs.addAll(ofText(values.stream().map(Object::toString).toList()));
      }
      signs.forEach(sign -> warnings.add("column '" + input + "' " + sign));
    }
    return warnings;
  }

  private static List<Row> complete(List<Row> rows, String column) {
    return rows.stream()
        .filter(row -> !row.isNullAt(row.fieldIndex(column)))
        .filter(row -> !Double.valueOf(Double.NaN).equals(row.get(row.fieldIndex(column))))
        .toList();
  }

  private static List<Object> values(List<Row> rows, String column) {
    return rows.stream().map(row -> row.get(row.fieldIndex(column))).toList();
  }

  /** Text that never repeats, or such whole numbers if they count the rows or are so named. */
  private static boolean isIdentifier(String name, List<Object> values) {
    if (distinct(values) < values.size()) {
      return false;
    }
    if (!(values.get(0) instanceof Number)) {
      return values.get(0) instanceof String;
    }
    double[] numbers = numbers(values);
    return IntStream.range(0, numbers.length).allMatch(i -> numbers[i] == Math.rint(numbers[i]))
        && (IDENTIFIER.matcher(name).matches()
            || IntStream.range(1, numbers.length).allMatch(i -> numbers[i] == numbers[i - 1] + 1));
  }

  /** Numbers in the label's order, or a few categories that each have one label. */
  private static boolean givesAway(List<Object> values, List<Object> labels) {
    if (values.size() < FEWEST_ROWS || distinct(labels) < 2) {
      return false;
    }
    if (values.get(0) instanceof Number && labels.get(0) instanceof Number) {
      return Math.abs(new SpearmansCorrelation().correlation(numbers(values), numbers(labels)))
          >= SAME_ORDER;
    }
    List<?> pairs =
        IntStream.range(0, values.size())
            .mapToObj(row -> List.of(values.get(row), labels.get(row)))
            .toList();
    return values.get(0) instanceof String
        && 4 * distinct(values) <= values.size()
        && distinct(pairs) == distinct(values);
  }

  private static List<String> ofText(List<String> values) {
    List<String> signs = new ArrayList<>();
    long numbers = values.stream().filter(value -> Notation.either(value) != null).count();
    if (numbers < values.size() && 10 * numbers >= values.size()) {
      signs.add(
          "is read as text, though %d of its first %d values are numbers; if the words mark missing values, give them as --missing"
              .formatted(numbers, values.size()));
    }
    Map<String, String> spellings = new HashMap<>();
    for (String value : values) {
      String first = spellings.computeIfAbsent(Names.folded(value), unused -> value);
      if (!first.equals(value) && 4 * distinct(values) <= values.size()) {
        signs.add("has '%s' and '%s', which are different categories".formatted(first, value));
        break;
      }
    }
    return signs;
  }

  private static long distinct(List<?> values) {
    return values.stream().distinct().count();
  }

  private static double[] numbers(List<Object> values) {
    return values.stream().mapToDouble(value -> ((Number) value).doubleValue()).toArray();
  }
}
