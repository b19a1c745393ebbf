package mercer.data;

import java.util.Arrays;
import java.util.List;
import mercer.linalg.Matrix;
import mercer.linalg.Vectors;

/** A column of finite numbers. */
public final class Numbers implements Column {
  private static final long serialVersionUID = 1L;

  /** Below this, squares and their small multiples underflow. */
  private static final double SMALLEST_SCALE = 1e-120;

  private final double[] values;

  /** Takes ownership of {@code values}. */
  public Numbers(double[] values) {
    this.values = values;
  }

  /** The values of one or more columns, in order. */
  public static Numbers concat(List<Numbers> parts) {
    return new Numbers(
        Matrix.stack(parts.stream().map(part -> Matrix.ofColumn(part.values)).toList()).values());
  }

  /** The backing array, which must not be written to. */
  public double[] values() {
    return values;
  }

  /** The mean; exactly the common value when all are equal. */
  public double mean() {
    return values[0] + Vectors.mean(less(values[0]));
  }

  /** The standard deviation; exactly zero when all values are equal. */
  public double spread() {
    double[] gaps = less(mean());
    Vectors.multiply(gaps, gaps, 0, gaps.length);
    return Math.sqrt(Vectors.mean(gaps));
  }

  /** A new array of the values less this one. */
  public double[] less(double offset) {
    double[] gaps = values.clone();
    for (int row = 0; row < gaps.length; row++) {
      gaps[row] -= offset;
    }
    return gaps;
  }

  /**
   * A positive scale in the column's units: its spread, failing that its size, failing that 1.
   *
   * @throws IllegalArgumentException if the values differ, but by too little to compute with
   */
  public double scale() {
    double spread = spread();
    if (spread >= SMALLEST_SCALE) {
      return spread;
    }
    double[] ends = ends().values;
    if (ends[0] < ends[1]) {
      throw new IllegalArgumentException(
          "An input or a label runs from %s to %s, which is too narrow; rescale it so that its standard deviation is 1e-120 or more"
              .formatted(ends[0], ends[1]));
    }
    return Math.abs(values[0]) < SMALLEST_SCALE ? 1 : Math.abs(values[0]);
  }

  /**
   * The {@link #scale}, unless a few wild values make it far more than the range between the
   * quartiles of the first rows.
   */
  public double bulkScale() {
    double[] first = Arrays.stream(values).limit(1000).sorted().toArray();
    double middle = first[first.length * 3 / 4] - first[first.length / 4];
    double scale = scale();
    return middle >= SMALLEST_SCALE && scale > 100 * middle ? middle : scale;
  }

  /** The lowest value and the highest. */
  public Numbers ends() {
    double low = values[0];
    double high = values[0];
    for (double value : values) {
      low = Math.min(low, value);
      high = Math.max(high, value);
    }
    return new Numbers(new double[] {low, high});
  }

  /** Whether all values are whole numbers. */
  public boolean isWhole() {
    return Arrays.stream(values).allMatch(x -> x == Math.rint(x) && Math.abs(x) < 1e15);
  }

  @Override
  public long[] codes() {
    return Arrays.stream(values).mapToLong(x -> Double.doubleToLongBits(x + 0.0)).toArray();
  }

  @Override
  public int size() {
    return values.length;
  }

  @Override
  public Numbers select(int[] rows) {
    double[] selected = new double[rows.length];
    for (int i = 0; i < rows.length; i++) {
      selected[i] = values[rows[i]];
    }
    return new Numbers(selected);
  }

  @Override
  public Numbers slice(int from, int to) {
    return new Numbers(Arrays.copyOfRange(values, from, to));
  }

  @Override
  public int compare(int row, int otherRow) {
    // Adding zero turns -0.0 into 0.0.
    return Double.compare(values[row] + 0.0, values[otherRow] + 0.0);
  }
}
