package mercer.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;

/** Assertions of relative error. */
public final class Closeness {
  private Closeness() {}

  /** Every entry within {@code tolerance} of its own expected size. */
  public static void assertRelative(double[] actual, double[] expected, double tolerance) {
    assertThat(actual).hasSameSizeAs(expected);
    for (int i = 0; i < expected.length; i++) {
      assertThat(actual[i])
          .as("entry %d", i)
          .isCloseTo(expected[i], within(tolerance * Math.abs(expected[i])));
    }
  }

  public static void assertRelative(double actual, double expected, double tolerance) {
    assertRelative(new double[] {actual}, new double[] {expected}, tolerance);
  }

  /**
   * Every entry within {@code tolerance} of the largest expected size, for values that cross zero.
   */
  public static void assertClose(double[] actual, double[] expected, double tolerance) {
    double size = Arrays.stream(expected).map(Math::abs).max().orElse(0);
    assertThat(actual).hasSameSizeAs(expected);
    for (int i = 0; i < expected.length; i++) {
      if (!(Math.abs(actual[i] - expected[i]) <= tolerance * size)) {
        fail("Entry %d is %s, not within %s of %s", i, actual[i], tolerance * size, expected[i]);
      }
    }
  }
}
