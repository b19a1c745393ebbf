package mercer.linalg;

import java.util.function.Consumer;

/**
 * One tile (i, j) of a Cholesky factor in the making, apart from any schedule. It starts as A(i,
 * j), loses L(i, k) L(j, k)' for each k below j, and is then finished against the diagonal.
 */
public final class CholeskyTile implements AutoCloseable {
  private final Scratch scratch = new Scratch();
  private final Panel tile;

  public CholeskyTile(int rows, int columns) {
    tile = scratch.panel(rows, columns);
  }

  /** Lets {@code source} write A(i, j). */
  public void start(Consumer<Panel> source) {
    source.accept(tile);
  }

  /** Subtracts L(i, k) L(j, k)' from a tile below the diagonal. */
  public void subtract(Matrix fromOwnRow, Matrix fromDiagonalRow) {
    try (Scratch operands = new Scratch()) {
      Panel right = operands.copyOf(fromDiagonalRow).transpose();
      Dense.multiply(-1, operands.copyOf(fromOwnRow), right, 1, tile);
    }
  }

  /** Subtracts L(j, k) L(j, k)' from a tile on the diagonal. */
  public void subtractSquare(Matrix fromOwnRow) {
    try (Scratch operands = new Scratch()) {
      Dense.SERIAL.multiplySymmetric(-1, operands.copyOf(fromOwnRow), 1, tile);
    }
  }

  /** Finishes a tile below the diagonal, given L(j, j). */
  public Matrix solve(Matrix diagonal) {
    try (Scratch operands = new Scratch()) {
      Dense.SERIAL.solve(operands.copyOf(diagonal), tile.transpose());
    }
    return tile.toMatrix();
  }

  /** Finishes a tile on the diagonal; the arguments are those of {@link Dense#cholesky}. */
  public Matrix factor(double[] minPivots, int firstRow) {
    Dense.SERIAL.cholesky(tile, minPivots, firstRow);
    return tile.toLowerMatrix();
  }

  @Override
  public void close() {
    scratch.close();
  }
}
