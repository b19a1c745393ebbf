package mercer.cli;

import java.text.Normalizer;
import java.util.Locale;
import org.apache.commons.lang3.StringUtils;

/** Names of columns and categories, without the differences that nobody can see. */
final class Names {
  private static final String SPACES = " \t\r\n\u00A0\u202F\u3000";

  private Names() {}

  /** A column's name; empty if it has none. */
  static String of(String title) {
    return isPadding(title) ? "" : tidy(title);
  }

  /** Text without surrounding spaces, and with each accent joined to its letter. */
  static String tidy(String text) {
    return Normalizer.normalize(StringUtils.strip(text, SPACES), Normalizer.Form.NFC);
  }

  /** What is left of text without its letter case, widths, spaces and full stops. */
  static String folded(String text) {
    return Normalizer.normalize(text, Normalizer.Form.NFKC)
        .toLowerCase(Locale.ROOT)
        .replaceAll("[\\s\\p{Cntrl}]|\\.$", "");
  }

  /** Whether it is blank, but for the delimiters that a spreadsheet pads short lines with. */
  static boolean isPadding(String text) {
    return StringUtils.containsOnly(text, SPACES + ",;");
  }
}
