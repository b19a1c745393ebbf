package mercer.linalg;

import java.util.Arrays;

/**
 * The array loops that kernels are made of. They are shaped for HotSpot's auto-vectoriser, which
 * needs no JVM flag: a small body, no branch, no sum, and the same index into every array. Those
 * with {@code from} and {@code to} touch only that range. Measure before merging two loops: one
 * that grows past the compiler's limit silently runs at a third of the speed.
 */
public final class Vectors {
  /** Where {@link #expNegative} stops falling; smaller results would breed slow subnormals. */
  public static final double MAX_EXPONENT = 300;

  /** Adding this rounds a small number to an integer, left in the low bits of the mantissa. */
  private static final double ROUNDER = 0x1.8p52;

  private static final double LOG2_E = 1.4426950408889634;
  private static final double LN2_HIGH = 0x1.62e42feep-1;
  private static final double LN2_LOW = 0x1.a39ef35793c76p-33;

  private Vectors() {}

  /** A new array of one value. */
  public static double[] filled(int length, double value) {
    double[] values = new double[length];
    Arrays.fill(values, value);
    return values;
  }

  /** x *= a. */
  public static void scale(double a, double[] x, int from, int to) {
    for (int i = from; i < to; i++) {
      x[i] *= a;
    }
  }

  /** y += a x. */
  public static void addScaled(double a, double[] x, double[] y, int from, int to) {
    for (int i = from; i < to; i++) {
      y[i] += a * x[i];
    }
  }

  /** y += a x, between any two positions. */
  public static void addScaled(double a, double[] x, int xFrom, double[] y, int yFrom, int length) {
    for (int i = 0; i < length; i++) {
      y[yFrom + i] += a * x[xFrom + i];
    }
  }

  /** y *= x, entry by entry. */
  public static void multiply(double[] x, double[] y, int from, int to) {
    for (int i = from; i < to; i++) {
      y[i] *= x[i];
    }
  }

  /** sum += x y, entry by entry. */
  public static void addProduct(double[] x, double[] y, double[] sum, int from, int to) {
    for (int i = from; i < to; i++) {
      sum[i] += x[i] * y[i];
    }
  }

  /** The sum of a range. */
  public static double sum(double[] x, int from, int to) {
    double even = 0;
    double odd = 0;
    int i = from;
    for (; i + 3 < to; i += 4) {
      even += x[i] + x[i + 2];
      odd += x[i + 1] + x[i + 3];
    }
    for (; i < to; i++) {
      even += x[i];
    }
    return even + odd;
  }

  /** The mean of all entries. */
  public static double mean(double[] x) {
    return sum(x, 0, x.length) / x.length;
  }

  /** The dot product of two runs. */
  public static double dot(double[] x, int xFrom, double[] y, int yFrom, int length) {
    double even = 0;
    double odd = 0;
    int i = 0;
    for (; i + 3 < length; i += 4) {
      even += x[xFrom + i] * y[yFrom + i] + x[xFrom + i + 2] * y[yFrom + i + 2];
      odd += x[xFrom + i + 1] * y[yFrom + i + 1] + x[xFrom + i + 3] * y[yFrom + i + 3];
    }
    for (; i < length; i++) {
      even += x[xFrom + i] * y[yFrom + i];
    }
    return even + odd;
  }

  /** Σ weights (x - centre) over the first entries; {@code spare} is overwritten. */
  public static double dotAbout(
      double[] weights, double[] x, double centre, double[] spare, int length) {
    for (int i = 0; i < length; i++) {
      spare[i] = weights[i] * (x[i] - centre);
    }
    return sum(spare, 0, length);
  }

  /** sum += (scale (x - centre))². Subtracting first keeps inputs far from zero exact. */
  public static void addSquares(
      double[] x, double centre, double scale, double[] sum, int from, int to) {
    for (int i = from; i < to; i++) {
      double difference = (x[i] - centre) * scale;
      sum[i] += difference * difference;
    }
  }

  /** sum += weights (x - centre)², entry by entry. */
  public static void addWeightedSquares(
      double[] x, double centre, double[] weights, double[] sum, int from, int to) {
    for (int i = from; i < to; i++) {
      double difference = x[i] - centre;
      sum[i] += weights[i] * difference * difference;
    }
  }

  /** x = min(a x, {@link #MAX_EXPONENT}). */
  public static void scaleExponent(double a, double[] x, int from, int to) {
    for (int i = from; i < to; i++) {
      x[i] = Math.min(a * x[i], MAX_EXPONENT);
    }
  }

  /** x = min(√(a x), {@link #MAX_EXPONENT}). */
  public static void rootExponent(double a, double[] x, int from, int to) {
    for (int i = from; i < to; i++) {
      x[i] = Math.min(Math.sqrt(a * x[i]), MAX_EXPONENT);
    }
  }

  /**
   * result = exp(-x) for x from 0 to {@link #MAX_EXPONENT}, to a few units in the last place and
   * several times faster than {@link Math#exp}. It writes -x as k ln 2 + r and multiplies 2^k by
   * the (6, 6) Padé approximant of exp(r). {@code result} may be {@code x}; {@code spare} is
   * overwritten.
   */
  public static void expNegative(double[] x, double[] result, double[] spare, int from, int to) {
    reduce(x, result, spare, from, to);
    pade(result, from, to);
    applyPowerOfTwo(result, spare, from, to);
  }

  private static void reduce(double[] x, double[] remainder, double[] power, int from, int to) {
    for (int i = from; i < to; i++) {
      double value = x[i];
      double rounded = ROUNDER - value * LOG2_E;
      double k = ROUNDER - rounded;
      power[i] = rounded;
      remainder[i] = (k * LN2_HIGH - value) + k * LN2_LOW;
    }
  }

  private static void pade(double[] r, int from, int to) {
    for (int i = from; i < to; i++) {
      double square = r[i] * r[i];
      double even = ((square + 840) * square + 75600) * square + 665280;
      double odd = ((42 * square + 10080) * square + 332640) * r[i];
      r[i] = (even + odd) / (even - odd);
    }
  }

  private static void applyPowerOfTwo(double[] x, double[] power, int from, int to) {
    for (int i = from; i < to; i++) {
      long exponent = Double.doubleToRawLongBits(power[i]) << 52;
      x[i] = Double.longBitsToDouble(Double.doubleToRawLongBits(x[i]) + exponent);
    }
  }
}
