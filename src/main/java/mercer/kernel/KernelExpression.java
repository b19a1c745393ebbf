package mercer.kernel;

import java.util.List;
import mercer.data.Schema;

/** The entry to the expression language. Every mistake is an {@link IllegalArgumentException}. */
public final class KernelExpression {
  /** The expression that leaves the choice of kernel to the data. */
  public static final String AUTO = "auto";

  private static final List<String> AUTO_KERNELS =
      List.of("matern52()", "rbf()", "matern32()", "matern12()");

  /** Without noise to hide in, detail at a second scale is the main source of error. */
  private static final List<String> AUTO_KERNELS_IF_NOISE_FREE = List.of("rq()");

  private KernelExpression() {}

  /** Checks all that can be checked without knowing the inputs. */
  public static void checkSyntax(String text) {
    if (!isAuto(text)) {
      Parser.parse(text);
    }
  }

  /** The kernel that {@code text} spells out. */
  public static Kernel bind(String text, Schema schema) {
    return new Binder(text, schema).sum(Parser.parse(text));
  }

  /** Several kernels for {@code auto}, and otherwise the one written. */
  public static Candidates candidates(String text, Schema schema) {
    return isAuto(text)
        ? new Candidates(bindAll(AUTO_KERNELS, schema), bindAll(AUTO_KERNELS_IF_NOISE_FREE, schema))
        : new Candidates(List.of(bind(text, schema)), List.of());
  }

  private static List<Kernel> bindAll(List<String> texts, Schema schema) {
    return texts.stream().map(text -> bind(text, schema)).toList();
  }

  private static boolean isAuto(String text) {
    return text.strip().equals(AUTO);
  }
}
