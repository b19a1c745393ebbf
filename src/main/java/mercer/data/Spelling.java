package mercer.data;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Names and numbers in messages. */
public final class Spelling {
  private static final int MAX_LISTED = 12;

  private Spelling() {}

  /** A clause that names the nearest valid name and lists the first few. */
  public static String suggest(String name, Collection<String> names) {
    List<String> valid = names.stream().filter(other -> !other.isEmpty()).toList();
    if (valid.isEmpty()) {
      return "there are none to choose from";
    }
    LevenshteinDistance edits = LevenshteinDistance.getDefaultInstance();
    String nearest =
        valid.stream()
            .min(Comparator.comparingInt(other -> edits.apply(lower(name), lower(other))))
            .orElseThrow();
    String listed = valid.stream().limit(MAX_LISTED).collect(Collectors.joining(", "));
    return "did you mean '%s'? (valid: %s%s)"
        .formatted(nearest, listed, valid.size() > MAX_LISTED ? ", ..." : "");
  }

  /** A number to four significant digits. */
  public static String figure(double value) {
    if (!Double.isFinite(value)) {
      return Double.toString(value);
    }
    BigDecimal rounded = new BigDecimal(value, new MathContext(4)).stripTrailingZeros();
    return Math.abs(value) < 1e9 && Math.abs(value) >= 1e-6
        ? rounded.toPlainString()
        : rounded.toString();
  }

  private static String lower(String text) {
    return text.toLowerCase(Locale.ROOT);
  }
}
