package mercer.linalg;

import static mercer.testing.Closeness.assertRelative;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class VectorsTest {
  private static double[] expNegative(double... x) {
    double[] result = new double[x.length];
    Vectors.expNegative(x, result, new double[x.length], 0, x.length);
    return result;
  }

  @Test
  void theExponentialIsRightToRoundOffOverItsWholeRange() {
    double[] x =
        new Random(1).doubles(20_000).map(u -> Vectors.MAX_EXPONENT * Math.pow(u, 6)).toArray();
    assertRelative(
        expNegative(x), Arrays.stream(x).map(value -> StrictMath.exp(-value)).toArray(), 1e-15);
  }

  @Test
  void theExponentialOfZeroIsExactlyOne() {
    assertThat(expNegative(0)).containsExactly(1);
  }
}
