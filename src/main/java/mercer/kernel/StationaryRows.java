package mercer.kernel;

import java.util.Arrays;
import mercer.linalg.Vectors;

/** The distance routine that all stationary kernels share, and its derivatives. */
final class StationaryRows implements Kernel.Rows {
  private final Stationary profile;
  private final double[][] columns;
  private final double[] inverseLengths;
  private final boolean hasShape;
  private final double shape;

  StationaryRows(Stationary profile, double[][] columns, double[] values) {
    this.profile = profile;
    this.columns = columns;
    inverseLengths = new double[columns.length];
    Arrays.setAll(inverseLengths, input -> 1 / values[input]);
    hasShape = values.length > columns.length;
    shape = hasShape ? values[columns.length] : 0;
  }

  @Override
  public double[] diagonal() {
    return Constant.ones(columns[0].length);
  }

  @Override
  public void fill(Kernel.Rows right, Block out) {
    for (int j = 0; j < out.width(); j++) {
      profile.value(squaredDistances((StationaryRows) right, out, j), shape, out);
    }
  }

  @Override
  public double contract(
      Kernel.Rows right, Block weights, double scale, double[] gradient, int offset) {
    StationaryRows other = (StationaryRows) right;
    int from = weights.from();
    int to = weights.to();
    Block slopes = weights.spare();
    double[] value = slopes.vector(2);
    double[] shapeSlope = slopes.vector(3);
    double[] valueSum = slopes.cleared(slopes.vector(4));
    double[] shapeSum = slopes.cleared(slopes.vector(5));
    for (int j = 0; j < weights.width(); j++) {
      double[] slope = squaredDistances(other, slopes, j);
      profile.slope(slope, value, shape, shapeSlope, slopes);
      Vectors.multiply(weights.column(j), slope, from, to);
      Vectors.addProduct(weights.column(j), value, valueSum, from, to);
      if (hasShape) {
        Vectors.addProduct(weights.column(j), shapeSlope, shapeSum, from, to);
      }
    }
    for (int input = 0; input < columns.length; input++) {
      // ∂k/∂log length = slope ((x - y) / length)²
      double squares = weightedSquares(columns[input], other.columns[input], slopes);
      gradient[offset + input] += scale * squares * inverseLengths[input] * inverseLengths[input];
    }
    if (hasShape) {
      gradient[offset + columns.length] += scale * Vectors.sum(shapeSum, from, to);
    }
    return Vectors.sum(valueSum, from, to);
  }

  private double[] squaredDistances(StationaryRows right, Block block, int j) {
    double[] sum = block.cleared(block.column(j));
    int row = block.first() + j;
    for (int input = 0; input < columns.length; input++) {
      double centre = right.columns[input][row];
      Vectors.addSquares(
          columns[input], centre, inverseLengths[input], sum, block.from(), block.to());
    }
    return sum;
  }

  /** Σ w(i, j) (x(i) - y(j))². */
  private static double weightedSquares(double[] x, double[] y, Block weights) {
    double[] sum = weights.cleared(weights.vector(0));
    for (int j = 0; j < weights.width(); j++) {
      Vectors.addWeightedSquares(
          x, y[weights.first() + j], weights.column(j), sum, weights.from(), weights.to());
    }
    return Vectors.sum(sum, weights.from(), weights.to());
  }
}
