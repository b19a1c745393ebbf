package mercer.kernel;

import mercer.data.Schema;

/** The entry to the expression language. Every mistake is an {@link IllegalArgumentException}. */
public final class KernelExpression {
  /** The expression that leaves the choice of kernel to the data. */
  public static final String AUTO = "auto";

  private KernelExpression() {}

  /** Checks all that can be checked without knowing the inputs. */
  public static void checkSyntax(String text) {
    Parser.checkLength(text);
    if (!isAuto(text)) {
      Parser.parse(text);
    }
  }

  /** The kernel that {@code text} spells out. */
  public static Kernel bind(String text, Schema schema) {
    return new Binder(text, schema).bind(Parser.parse(text));
  }

  public static boolean isAuto(String text) {
    return text.strip().equals(AUTO);
  }

  /** A name or a symbol as an expression must have it. */
  public static String quote(String name) {
    return name.matches("[A-Za-z_]\\w*") ? name : "'" + name.replace("'", "''") + "'";
  }
}
