package mercer.kernel;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import mercer.data.Inputs;
import mercer.linalg.Matrix;
import mercer.linalg.Panel;
import mercer.linalg.Tiling;

/** A batch made ready for one kernel. It walks kernel matrices block by block, from any thread. */
public final class PreparedInputs {
  private static final int STRIP_ROWS = 1024;
  private static final int BLOCK_COLUMNS = 32;

  /** A small triangle takes narrower blocks, which reach less far above its diagonal. */
  private static final int SMALL_ROWS = 256;

  private static final int SMALL_COLUMNS = 8;

  /** Receives a block whose index 0 is row {@code top}, and whose column 0 is {@code left}. */
  public interface Visitor {
    void visit(Block block, int top, int left);
  }

  private interface Step {
    void take(Kernel.Rows rows, Kernel.Rows columns, Block block, int top, int left);
  }

  private final Tiling tiling;
  private final List<Kernel.Rows> strips = new ArrayList<>();

  public PreparedInputs(Kernel kernel, Inputs inputs) {
    tiling = Tiling.even(inputs.rows(), STRIP_ROWS);
    List<Inputs> slices =
        tiling.count() == 1
            ? List.of(inputs)
            : inputs.remembered(
                PreparedInputs.class,
                () ->
                    IntStream.range(0, tiling.count())
                        .mapToObj(strip -> inputs.slice(tiling.start(strip), tiling.end(strip)))
                        .toList());
    slices.forEach(slice -> strips.add(kernel.prepare(slice)));
  }

  public int rows() {
    return tiling.rows();
  }

  /** k(x, x) for each row. */
  public double[] diagonal() {
    double[] diagonal = new double[rows()];
    for (int strip = 0; strip < strips.size(); strip++) {
      double[] part = strips.get(strip).diagonal();
      System.arraycopy(part, 0, diagonal, tiling.start(strip), part.length);
    }
    return diagonal;
  }

  /** A visitor that copies blocks to their place in {@code out}. */
  public static Visitor writingTo(Panel out) {
    return (block, top, left) -> {
      int from = block.from();
      for (int j = 0; j < block.width(); j++) {
        out.write(top + from, left + j, block.column(j), from, block.to() - from);
      }
    };
  }

  /** The same for a matrix on the heap. */
  public static Visitor writingTo(Matrix out) {
    return (block, top, left) -> {
      int from = block.from();
      for (int j = 0; j < block.width(); j++) {
        System.arraycopy(
            block.column(j),
            from,
            out.values(),
            (left + j) * out.rows() + top + from,
            block.to() - from);
      }
    };
  }

  /** Shows {@code visitor} all of k(this, right); the blocks come in strips, from top to bottom. */
  public void cross(PreparedInputs right, Visitor visitor) {
    walk(right, 0, right.rows(), false, filling(visitor));
  }

  /** All of k(this, right), on the heap. */
  public Matrix cross(PreparedInputs right) {
    Matrix out = new Matrix(rows(), right.rows());
    cross(right, writingTo(out));
    return out;
  }

  /** Writes columns {@code from} to {@code to} of the lower triangle of k(this, this). */
  public void fillLower(Panel out, int from, int to) {
    walk(this, from, to, true, filling(writingTo(out)));
  }

  /**
   * Adds Σ w(i, j) ∂k(i, j)/∂log θ to the gradient of each parameter θ. The sum runs over columns
   * {@code from} to {@code to} of the lower triangle of the symmetric w, and their mirror image.
   */
  public void contractLower(Panel weights, int from, int to, double[] gradient) {
    walk(
        this,
        from,
        to,
        true,
        (rows, columns, block, top, left) -> {
          for (int j = 0; j < block.width(); j++) {
            double[] column = block.column(j);
            int diagonal = left + j - top;
            int start = Math.max(block.from(), diagonal);
            Arrays.fill(column, block.from(), start, 0);
            weights.read(top + start, left + j, column, start, block.to() - start);
            if (diagonal == start) {
              column[start] /= 2; // It has no mirror image.
            }
          }
          rows.contract(columns, block, 2, gradient, 0);
        });
  }

  private static Step filling(Visitor visitor) {
    return (rows, columns, block, top, left) -> {
      rows.fill(columns, block);
      visitor.visit(block, top, left);
    };
  }

  private void walk(PreparedInputs right, int from, int to, boolean lower, Step step) {
    Block block = Block.borrow(Math.min(Math.max(rows(), right.rows()), STRIP_ROWS));
    int width = lower && rows() <= SMALL_ROWS ? SMALL_COLUMNS : BLOCK_COLUMNS;
    for (int strip = 0; strip < strips.size(); strip++) {
      try (block) {
        int lastOther = lower ? strip : right.strips.size() - 1;
        for (int other = 0; other <= lastOther; other++) {
          int origin = right.tiling.start(other);
          int end = Math.min(to, right.tiling.end(other));
          for (int left = Math.max(from, origin); left < end; left += width) {
            int firstRow = lower && other == strip ? left - origin : 0;
            block.cover(firstRow, tiling.size(strip), left - origin, Math.min(width, end - left));
            step.take(strips.get(strip), right.strips.get(other), block, tiling.start(strip), left);
          }
        }
      }
    }
    block.giveBack();
  }
}
