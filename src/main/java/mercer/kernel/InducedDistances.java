package mercer.kernel;

import java.util.Random;
import mercer.linalg.Vectors;

/**
 * The distance in another kernel's feature space: r² = (k(x, x) + k(y, y) - 2 k(x, y)) / length².
 */
final class InducedDistances implements Distances {
  /** Below this part of k(x, x) + k(y, y), the difference has lost half of its digits. */
  private static final double CLOSE = 1e-6;

  /** Below this part it is all round-off. */
  private static final double EQUAL = 1e-14;

  private final Kernel.Rows inner;
  private final double[] norms;
  private final double inverseLength;
  private final boolean hasParameters;

  InducedDistances(Kernel.Rows inner, double inverseLength, boolean hasParameters) {
    this.inner = inner;
    this.norms = inner.diagonal();
    this.inverseLength = inverseLength;
    this.hasParameters = hasParameters;
  }

  @Override
  public int rows() {
    return norms.length;
  }

  @Override
  public int lengths() {
    return 1;
  }

  @Override
  public Pass open(Distances right, Block block) {
    InducedDistances other = (InducedDistances) right;
    measure(other, block);
    // The caller overwrites the block, and a copy costs far less than measuring again.
    Block squares = block.spare();
    for (int j = 0; j < block.width(); j++) {
      System.arraycopy(
          block.column(j),
          block.from(),
          squares.column(j),
          block.from(),
          block.to() - block.from());
    }
    return new Pass() {
      @Override
      public double[] squared(int j) {
        return block.column(j);
      }

      @Override
      public void contract(double[] byLength, double scale, double[] gradient, int offset) {
        byLength[0] +=
            InducedDistances.this.contract(other, block, squares, scale, gradient, offset);
      }
    };
  }

  @Override
  public double[] feature(Random random, Weighted sharpness) {
    double[] angles = inner.feature(random, true);
    Vectors.scale(Math.sqrt(sharpness.value()) * inverseLength, angles, 0, angles.length);
    return Weighted.wave(angles, sharpness.weight(), random);
  }

  private void measure(InducedDistances other, Block block) {
    inner.fill(other.inner, block);
    for (int j = 0; j < block.width(); j++) {
      double[] column = block.column(j);
      int row = block.first() + j;
      for (int i = block.from(); i < block.to(); i++) {
        double both = norms[i] + other.norms[row];
        double squared = both - 2 * column[i];
        if (squared <= CLOSE * both) {
          squared =
              inner instanceof SparseRows sparse
                  ? sparse.squaredDistance(i, (SparseRows) other.inner, row)
                  : squared > EQUAL * both ? squared : 0;
        }
        column[i] = squared * inverseLength * inverseLength;
      }
    }
  }

  /** Passes the slopes on to the inner kernel, and returns the derivative by the log length. */
  private double contract(
      InducedDistances other,
      Block slopes,
      Block squares,
      double scale,
      double[] gradient,
      int offset) {

    DiagonalWeights diagonals = new DiagonalWeights(slopes);
    double byLength = 0;
    for (int j = 0; j < slopes.width(); j++) {
      double[] slope = slopes.column(j);
      double[] squared = squares.column(j);
      for (int i = slopes.from(); i < slopes.to(); i++) {
        // Equal rows stay equal whatever the parameters, and a rough profile has no slope there.
        slope[i] = squared[i] == 0 ? 0 : slope[i];
        byLength += slope[i] * squared[i];
      }
      for (int i = slopes.from(); hasParameters && i < slopes.to(); i++) {
        diagonals.add(i, -slope[i] / 2, j, -slope[i] / 2);
      }
    }
    if (hasParameters) {
      diagonals.contract(
          inner, other.inner, scale * inverseLength * inverseLength, gradient, offset);
    }
    return byLength;
  }
}
