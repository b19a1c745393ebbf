package mercer.approx;

import java.io.Serializable;
import mercer.data.Numbers;

/** The least and the greatest coordinate of some rows, along each axis. */
public record Box(Numbers lows, Numbers highs) implements Serializable {
  /** The box of the rows {@code rows[from]} to {@code rows[to - 1]}. */
  static Box around(double[][] coordinates, int[] rows, int from, int to) {
    double[] lows = new double[coordinates.length];
    double[] highs = new double[coordinates.length];
    for (int axis = 0; axis < coordinates.length; axis++) {
      double[] values = coordinates[axis];
      double low = Double.POSITIVE_INFINITY;
      double high = Double.NEGATIVE_INFINITY;
      for (int k = from; k < to; k++) {
        double value = values[rows[k]];
        low = value < low ? value : low;
        high = value > high ? value : high;
      }
      lows[axis] = low;
      highs[axis] = high;
    }
    return new Box(new Numbers(lows), new Numbers(highs));
  }
}
