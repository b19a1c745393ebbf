package mercer.cli;

import java.io.Serializable;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How a file writes numbers.
 *
 * @param thousands whether the other mark is known to separate thousands; until it is, 1,234 is no
 *     number beside decimal points, nor 1.234 beside decimal commas
 */
record Notation(Mark decimal, boolean thousands) implements Serializable {
  static final Notation PLAIN = new Notation(Mark.POINT, false);

  private static final Pattern AMBIGUOUS = Pattern.compile("[-+]?[1-9]\\d{0,2}[.,]\\d{3}");
  private static final Pattern NOT_DIGITS = Pattern.compile("[^-+\\d.,]");

  /** A decimal mark. Saved models store these names. */
  enum Mark {
    POINT(".", ","),
    COMMA(",", "."),
    /** Read like a point, but 1.234 is no number. */
    UNKNOWN(".", ",");

    private final String own;
    private final String other;
    private final Pattern plain;
    private final Pattern grouped;

    Mark(String own, String other) {
      this.own = own;
      this.other = other;
      plain =
          Pattern.compile(
              "[-+]?(?:\\d++[%1$s]?\\d*+|[%1$s]\\d++)(?:[eE][-+]?\\d++)?".formatted(own));
      grouped =
          Pattern.compile(
              "[-+]?[1-9]\\d{0,2}([%s \u00A0\u202F'’])\\d{3}(?:\\1\\d{3})*+(?:[%s]\\d*+)?"
                  .formatted(other, own));
    }

    /** The number that a cell is with this mark, whatever else it could be. */
    @Nullable Double read(String cell) {
      return new Notation(this, true).parse(cell);
    }

    boolean separatesThousandsIn(String cell) {
      return cell.contains(other);
    }
  }

  /** The cell's number, or null if it is none or is ambiguous. */
  @Nullable Double parse(String cell) {
    String text = cell.replace('−', '-');
    if (decimal.plain.matcher(text).matches()) {
      return decimal == Mark.UNKNOWN && isAmbiguous(text)
          ? null
          : Double.valueOf(text.replace(decimal.own, "."));
    }
    if (!decimal.grouped.matcher(text).matches() || (!thousands && isAmbiguous(text))) {
      return null;
    }
    return Double.valueOf(
        NOT_DIGITS
            .matcher(text)
            .replaceAll("")
            .replace(decimal.other, "")
            .replace(decimal.own, "."));
  }

  /** The cell's number with a decimal point, or else with a decimal comma. */
  static @Nullable Double either(String cell) {
    Double value = Mark.POINT.read(cell);
    return value == null ? Mark.COMMA.read(cell) : value;
  }

  /** Whether its one mark could be a decimal mark or separate thousands. */
  static boolean isAmbiguous(String cell) {
    return AMBIGUOUS.matcher(cell.replace('−', '-')).matches();
  }
}
