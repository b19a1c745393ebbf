package mercer.data;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Help for a name that was not found. */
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

  private static String lower(String text) {
    return text.toLowerCase(Locale.ROOT);
  }
}
