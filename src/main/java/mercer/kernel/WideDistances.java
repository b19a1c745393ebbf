package mercer.kernel;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import mercer.linalg.Dense;
import mercer.linalg.Matrix;
import mercer.linalg.Panel;
import mercer.linalg.Scratch;
import mercer.linalg.Vectors;
import org.jspecify.annotations.Nullable;

/**
 * Distances among many inputs, as |x|² + |y|² - 2 x'y with one matrix product for a block. That sum
 * cancels, so it is taken about the left rows' mean, and pairs that are still too close for it are
 * done by differences.
 */
final class WideDistances implements Distances {
  /** A distance below this part of |x|² + |y|² would lose more than three digits. */
  private static final double CLOSE = 1e-3;

  /** With more than one such pair in this many, vector loops over all pairs are faster. */
  private static final int CROWDED = 16;

  private final DirectDistances direct;
  private final int inputs;
  private @Nullable Left left;

  WideDistances(DirectDistances direct) {
    this.direct = direct;
    inputs = direct.lengths();
  }

  @Override
  public int rows() {
    return direct.rows();
  }

  @Override
  public int lengths() {
    return inputs;
  }

  @Override
  public Pass open(Distances right, Block block) {
    DirectDistances other = ((WideDistances) right).direct;
    Product product = new Product(left(), other, block);
    return product.measure() ? product : direct.open(other, block);
  }

  @Override
  public double[] feature(Random random, Weighted sharpness) {
    return direct.feature(random, sharpness);
  }

  private synchronized Left left() {
    if (left == null) {
      left = new Left();
    }
    return left;
  }

  /** What only the left rows of a block need. */
  private final class Left {
    final double[] centre = Arrays.stream(direct.columns).mapToDouble(Vectors::mean).toArray();
    final double[] norms = new double[rows()];

    Left() {
      for (int input = 0; input < inputs; input++) {
        Vectors.addSquares(
            direct.columns[input],
            centre[input],
            direct.inverseLengths[input],
            norms,
            0,
            norms.length);
      }
    }

    double scaled(DirectDistances rows, int input, int row) {
      return (rows.columns[input][row] - centre[input]) * direct.inverseLengths[input];
    }

    /** The centred and scaled rows. */
    Panel panel(Scratch scratch) {
      Panel panel = scratch.panel(rows(), inputs);
      double[] column = new double[rows()];
      for (int input = 0; input < inputs; input++) {
        for (int row = 0; row < column.length; row++) {
          column[row] = scaled(direct, input, row);
        }
        panel.write(0, input, column, 0, column.length);
      }
      return panel;
    }
  }

  private final class Product implements Pass {
    private final Left own;
    private final DirectDistances other;
    private final Block block;
    private final int from;
    private final int height;
    private final Panel x;
    private final Matrix y;
    private final List<int[]> closePairs = new ArrayList<>();

    /** The columns in which a row meets itself. */
    private final List<Integer> ownRows = new ArrayList<>();

    Product(Left own, DirectDistances other, Block block) {
      this.own = own;
      this.other = other;
      this.block = block;
      from = block.from();
      height = block.to() - from;
      x = block.kept(own, own::panel).rows(from, block.to());
      y = new Matrix(inputs, block.width());
      for (int input = 0; input < inputs; input++) {
        for (int j = 0; j < block.width(); j++) {
          y.set(input, j, own.scaled(other, input, block.first() + j));
        }
      }
    }

    /** Fills the block, unless too many of its pairs are close. */
    boolean measure() {
      try (Scratch scratch = new Scratch()) {
        Panel products = scratch.panel(height, block.width());
        Dense.multiply(-2, x, scratch.copyOf(y), 0, products);
        for (int j = 0; j < block.width(); j++) {
          double[] column = block.column(j);
          products.read(0, j, column, from, height);
          double norm = Vectors.dot(y.values(), j * inputs, y.values(), j * inputs, inputs);
          addNorms(own.norms, norm, column, from, block.to());
          for (int i = nextClose(column, norm, from);
              i < block.to();
              i = nextClose(column, norm, i + 1)) {
            if (other == direct && i == block.first() + j) {
              column[i] = 0;
              ownRows.add(j);
            } else {
              closePairs.add(new int[] {i, j});
            }
          }
          if (closePairs.size() > height * block.width() / CROWDED) {
            return false;
          }
        }
      }
      for (int[] pair : closePairs) {
        block.column(pair[1])[pair[0]] =
            IntStream.range(0, inputs).mapToDouble(input -> square(pair, input)).sum();
      }
      return true;
    }

    @Override
    public double[] squared(int j) {
      return block.column(j);
    }

    /** Σ s (x - y)² = Σ x² (row sums of s) + Σ y² (column sums of s) - 2 Σ y (x's). */
    @Override
    public void contract(double[] byLength, double scale, double[] gradient, int offset) {
      for (int[] pair : closePairs) {
        for (int input = 0; input < inputs; input++) {
          byLength[input] += block.column(pair[1])[pair[0]] * square(pair, input);
        }
        block.column(pair[1])[pair[0]] = 0;
      }
      ownRows.forEach(j -> block.column(j)[block.first() + j] = 0);
      double[] rowSums = block.cleared(block.vector(0));
      Matrix crossed;
      try (Scratch scratch = new Scratch()) {
        Panel slopes = scratch.panel(height, block.width());
        for (int j = 0; j < block.width(); j++) {
          slopes.write(0, j, block.column(j), from, height);
          Vectors.addScaled(1, block.column(j), rowSums, from, block.to());
        }
        Panel product = scratch.panel(inputs, block.width());
        Dense.multiply(-2, x.transpose(), slopes, 0, product);
        crossed = product.toMatrix();
      }
      for (int j = 0; j < block.width(); j++) {
        double columnSum = Vectors.sum(block.column(j), from, block.to());
        for (int input = 0; input < inputs; input++) {
          byLength[input] +=
              y.get(input, j) * (y.get(input, j) * columnSum + crossed.get(input, j));
        }
      }
      for (int input = 0; input < inputs; input++) {
        double[] squares = block.cleared(block.vector(1));
        Vectors.addWeightedSquares(
            direct.columns[input], own.centre[input], rowSums, squares, from, block.to());
        double inverse = direct.inverseLengths[input];
        byLength[input] += Vectors.sum(squares, from, block.to()) * inverse * inverse;
      }
    }

    private static void addNorms(double[] norms, double norm, double[] column, int from, int to) {
      for (int i = from; i < to; i++) {
        column[i] += norms[i] + norm;
      }
    }

    /** The next row that is too close, or has overflowed; the block's end if there is none. */
    private int nextClose(double[] column, double norm, int start) {
      double[] norms = own.norms;
      int to = block.to();
      for (int i = start; i < to; i++) {
        if (!(column[i] > CLOSE * (norms[i] + norm))) {
          return i;
        }
      }
      return to;
    }

    private double square(int[] pair, int input) {
      double difference =
          direct.columns[input][pair[0]] - other.columns[input][block.first() + pair[1]];
      return Math.pow(difference * direct.inverseLengths[input], 2);
    }
  }
}
