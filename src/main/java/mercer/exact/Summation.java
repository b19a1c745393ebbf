package mercer.exact;

import mercer.kernel.Block;
import mercer.kernel.PreparedInputs;
import mercer.linalg.Dense;
import mercer.linalg.Matrix;
import mercer.linalg.Panel;
import mercer.linalg.Scratch;
import mercer.linalg.Vectors;
import org.jspecify.annotations.Nullable;

/** Adds k(queries, training) times the duals to some rows of the means, as the blocks come. */
final class Summation implements PreparedInputs.Visitor, AutoCloseable {
  /** With this many outputs and queries, a matrix product repays the copies that it needs. */
  private static final int LEAST_SIDE = 4;

  private final Matrix duals;
  private final Matrix means;
  private final int first;
  private final boolean byProducts;
  private final Scratch scratch = new Scratch();
  private @Nullable Panel strip;
  private int stripTop;

  /** For {@code count} queries, whose rows of {@code means} start at {@code first}. */
  Summation(Matrix duals, Matrix means, int first, int count) {
    this.duals = duals;
    this.means = means;
    this.first = first;
    byProducts = Math.min(duals.columns(), count) >= LEAST_SIDE;
  }

  @Override
  public void visit(Block block, int top, int left) {
    if (byProducts) {
      multiply(block, strip(top, block.to()), first + left);
      return;
    }
    for (int output = 0; output < duals.columns(); output++) {
      for (int j = 0; j < block.width(); j++) {
        means.add(
            first + left + j,
            output,
            Vectors.dot(
                block.column(j), 0, duals.values(), output * duals.rows() + top, block.to()));
      }
    }
  }

  @Override
  public void close() {
    if (strip != null) {
      strip = null;
      scratch.close();
    }
  }

  private void multiply(Block block, Panel weights, int row) {
    try (Scratch work = new Scratch()) {
      Panel entries = work.panel(block.to(), block.width());
      PreparedInputs.writingTo(entries).visit(block, 0, 0);
      Panel sums = work.panel(block.width(), duals.columns());
      for (int output = 0; output < duals.columns(); output++) {
        sums.write(0, output, means.values(), output * means.rows() + row, block.width());
      }
      Dense.multiply(1, entries.transpose(), weights, 1, sums);
      for (int output = 0; output < duals.columns(); output++) {
        sums.read(0, output, means.values(), output * means.rows() + row, block.width());
      }
    }
  }

  /** Some rows of the duals. All blocks of one strip come together, so it is copied once. */
  private Panel strip(int top, int height) {
    if (strip == null || stripTop != top) {
      close();
      Panel copy = scratch.panel(height, duals.columns());
      for (int output = 0; output < duals.columns(); output++) {
        copy.write(0, output, duals.values(), output * duals.rows() + top, height);
      }
      strip = copy;
      stripTop = top;
    }
    return strip;
  }
}
