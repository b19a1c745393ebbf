package mercer.kernel;

import java.io.Serializable;
import mercer.data.Inputs;
import mercer.linalg.Matrix;
import mercer.linalg.Panel;
import mercer.linalg.Tiling;
import org.jspecify.annotations.Nullable;

/**
 * The matrix k(left, right) cut into blocks, each of which is computed where and when it is asked
 * for. Its size is that of the inputs.
 */
public final class KernelBlocks implements Serializable {
  private static final long serialVersionUID = 1L;

  private final Side left;
  private final Side right;

  private KernelBlocks(Side left, Side right) {
    this.left = left;
    this.right = right;
  }

  public static KernelBlocks gram(Kernel kernel, Inputs inputs, Tiling tiling) {
    Side both = new Side(kernel, inputs, tiling);
    return new KernelBlocks(both, both);
  }

  public static KernelBlocks cross(
      Kernel kernel, Inputs left, Tiling rows, Inputs right, Tiling columns) {
    return new KernelBlocks(new Side(kernel, left, rows), new Side(kernel, right, columns));
  }

  public Tiling rows() {
    return left.tiling;
  }

  public Tiling columns() {
    return right.tiling;
  }

  /** Block (row, column) on the heap. */
  public Matrix block(int row, int column) {
    return left.prepared(row).cross(right.prepared(column));
  }

  /** Writes block (row, column). */
  public void fill(int row, int column, Panel out) {
    left.prepared(row).cross(right.prepared(column), PreparedInputs.writingTo(out));
  }

  /** Writes the lower triangle of a block on the diagonal of a Gram matrix. */
  public void fillLower(int row, Panel out) {
    left.prepared(row).fillLower(out, 0, out.columns());
  }

  /** Times a few columns of the first block. */
  public double nanosPerEntry() {
    PreparedInputs rows = left.prepared(0);
    PreparedInputs few =
        new PreparedInputs(right.kernel, right.inputs.slice(0, Math.min(64, columns().size(0))));
    long start = System.nanoTime();
    rows.cross(few, (block, top, first) -> {});
    return (double) (System.nanoTime() - start) / rows.rows() / few.rows();
  }

  private static final class Side implements Serializable {
    private static final long serialVersionUID = 1L;

    private final Kernel kernel;
    private final Inputs inputs;
    private final Tiling tiling;
    private transient @Nullable PreparedInputs @Nullable [] prepared;

    Side(Kernel kernel, Inputs inputs, Tiling tiling) {
      this.kernel = kernel;
      this.inputs = inputs;
      this.tiling = tiling;
    }

    synchronized PreparedInputs prepared(int tile) {
      if (prepared == null) {
        prepared = new PreparedInputs[tiling.count()];
      }
      PreparedInputs rows = prepared[tile];
      if (rows == null) {
        rows = new PreparedInputs(kernel, inputs.slice(tiling.start(tile), tiling.end(tile)));
        prepared[tile] = rows;
      }
      return rows;
    }
  }
}
