package mercer.linalg;

import java.util.Arrays;
import java.util.function.DoubleFunction;

/** The one ladder of diagonal additions that makes a singular covariance matrix factor. */
public final class Jitter {
  /** The first rung, relative to the mean variance. Less than this drowns in round-off. */
  public static final double SMALLEST = 1e-10;

  private static final double[] LADDER = {0, SMALLEST, 1e-9, 1e-8, 1e-7, 1e-6, 1e-5, 1e-4};

  /** A squared pivot below this part of its row's variance is positive only by luck. */
  private static final double MIN_PIVOT = 1e-12;

  private Jitter() {}

  /** The least squared pivots to accept for a matrix with this diagonal. */
  public static double[] minPivots(double[] diagonal) {
    return Arrays.stream(diagonal).map(variance -> MIN_PIVOT * variance).toArray();
  }

  /**
   * Returns the result for the least jitter with which {@code factorisation} succeeds.
   *
   * @throws NotPositiveDefiniteException if it fails on the last rung too
   */
  public static <T> T climb(double meanVariance, DoubleFunction<T> factorisation) {
    for (int rung = 0; ; rung++) {
      try {
        return factorisation.apply(LADDER[rung] * meanVariance);
      } catch (NotPositiveDefiniteException e) {
        if (rung == LADDER.length - 1) {
          throw e;
        }
      }
    }
  }
}
