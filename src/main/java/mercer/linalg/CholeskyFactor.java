package mercer.linalg;

import java.io.Serializable;

/** An immutable lower-triangular factor L, held as the tiles on and below the diagonal. */
public final class CholeskyFactor implements Serializable {
  private static final long serialVersionUID = 1L;

  /** Up to this many right-hand sides, copying tiles to the BLAS costs more than it saves. */
  private static final int THIN = 2;

  /** The tiles of a factor, by tile row and tile column. */
  public interface Tiles {
    Matrix get(int row, int column);
  }

  private final Tiling tiling;
  private final Matrix[][] tiles;

  public CholeskyFactor(Tiling tiling, Tiles source) {
    this.tiling = tiling;
    tiles = new Matrix[tiling.count()][];
    for (int row = 0; row < tiles.length; row++) {
      tiles[row] = new Matrix[row + 1];
      for (int column = 0; column <= row; column++) {
        tiles[row][column] = source.get(row, column);
      }
    }
  }

  public Tiling tiling() {
    return tiling;
  }

  public Matrix tile(int row, int column) {
    return tiles[row][column];
  }

  /** A copy of the diagonal of L. */
  public double[] diagonal() {
    double[] diagonal = new double[tiling.rows()];
    for (int tile = 0; tile < tiles.length; tile++) {
      for (int i = 0; i < tiling.size(tile); i++) {
        diagonal[tiling.start(tile) + i] = tiles[tile][tile].get(i, i);
      }
    }
    return diagonal;
  }

  /** Replaces B by L⁻¹ B. */
  public void solve(Panel b) {
    substitute(b, false);
  }

  /** Replaces B by L'⁻¹ B. */
  public void solveTransposed(Panel b) {
    substitute(b, true);
  }

  private void substitute(Panel b, boolean transposed) {
    if (b.columns() <= THIN) {
      Matrix copy = b.toMatrix();
      for (int column = 0; column < copy.columns(); column++) {
        substitute(new OnVector(copy.values(), column * copy.rows(), transposed), transposed);
      }
      b.load(copy);
    } else {
      substitute(new OnPanel(b, transposed), transposed);
    }
  }

  private void substitute(Step step, boolean transposed) {
    int count = tiles.length;
    for (int done = 0; done < count; done++) {
      int target = transposed ? count - 1 - done : done;
      for (int k = 0; k < done; k++) {
        Workers.checkCancelled();
        int solved = transposed ? count - 1 - k : k;
        step.eliminate(transposed ? tiles[solved][target] : tiles[target][solved], solved, target);
      }
      step.finish(tiles[target][target], target);
    }
  }

  /** The two tile operations of a substitution, on the tile rows of the right-hand sides. */
  private interface Step {
    void eliminate(Matrix tile, int solved, int target);

    void finish(Matrix diagonal, int target);
  }

  private final class OnPanel implements Step {
    private final Panel b;
    private final boolean transposed;

    OnPanel(Panel b, boolean transposed) {
      this.b = b;
      this.transposed = transposed;
    }

    @Override
    public void eliminate(Matrix tile, int solved, int target) {
      try (Scratch scratch = new Scratch()) {
        Dense.multiply(-1, operand(scratch, tile), part(solved), 1, part(target));
      }
    }

    @Override
    public void finish(Matrix diagonal, int target) {
      try (Scratch scratch = new Scratch()) {
        Dense.SERIAL.solve(operand(scratch, diagonal), part(target));
      }
    }

    private Panel operand(Scratch scratch, Matrix tile) {
      Panel copy = scratch.copyOf(tile);
      return transposed ? copy.transpose() : copy;
    }

    private Panel part(int tile) {
      return b.rows(tiling.start(tile), tiling.end(tile));
    }
  }

  private final class OnVector implements Step {
    private final double[] b;
    private final int offset;
    private final boolean transposed;

    OnVector(double[] b, int offset, boolean transposed) {
      this.b = b;
      this.offset = offset;
      this.transposed = transposed;
    }

    @Override
    public void eliminate(Matrix tile, int solved, int target) {
      int known = offset + tiling.start(solved);
      int unknown = offset + tiling.start(target);
      int rows = tile.rows();
      for (int j = 0; j < tile.columns(); j++) {
        if (transposed) {
          b[unknown + j] -= Vectors.dot(tile.values(), j * rows, b, known, rows);
        } else {
          Vectors.addScaled(-b[known + j], tile.values(), j * rows, b, unknown, rows);
        }
      }
    }

    @Override
    public void finish(Matrix diagonal, int target) {
      int first = offset + tiling.start(target);
      int order = diagonal.rows();
      for (int step = 0; step < order; step++) {
        int j = transposed ? order - 1 - step : step;
        int below = j * order + j + 1;
        int at = first + j;
        if (transposed) {
          b[at] -= Vectors.dot(diagonal.values(), below, b, at + 1, order - j - 1);
          b[at] /= diagonal.get(j, j);
        } else {
          b[at] /= diagonal.get(j, j);
          Vectors.addScaled(-b[at], diagonal.values(), below, b, at + 1, order - j - 1);
        }
      }
    }
  }
}
