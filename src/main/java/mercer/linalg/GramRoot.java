package mercer.linalg;

import java.io.Serializable;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * The lower triangle L with L L' = A'A, for a tall matrix A that comes in blocks of rows. A'A is
 * never formed, so the result is as accurate as a QR factorisation, however the columns are scaled.
 * Dependent columns get a diagonal entry of the size of round-off.
 */
public record GramRoot(Matrix lower) implements Serializable {
  /** Rows that add more than this to the whitened Gram matrix would lose digits in it. */
  private static final double MAX_GROWTH = 1e4;

  /** That of no rows. */
  public static GramRoot empty(int columns) {
    return new GramRoot(new Matrix(columns, columns));
  }

  public int size() {
    return lower.rows();
  }

  /** The root with more rows. */
  public GramRoot plus(Matrix rows) {
    return plus(rows.rows(), panel -> panel.load(rows));
  }

  /** The same for this many rows, which {@code source} may be asked to write twice. */
  public GramRoot plus(int count, Consumer<Panel> source) {
    if (lower.get(0, 0) > 0) {
      // With Z = rows L'⁻¹, the new root is L times that of I + Z'Z, and all of it is BLAS work.
      try (Scratch scratch = new Scratch()) {
        Panel root = scratch.copyOf(lower);
        Panel whitened = filled(scratch, count, source).transpose();
        Dense.SERIAL.solve(root, whitened);
        Panel gram = scratch.panel(size(), size());
        Dense.SERIAL.multiplySymmetric(1, whitened, 0, gram);
        if (Vectors.sum(gram.diagonal(), 0, size()) < MAX_GROWTH) {
          gram.addToDiagonal(Vectors.filled(size(), 1), 0);
          Dense.SERIAL.cholesky(gram, new double[size()], 0);
          Dense.SERIAL.multiplyTriangle(gram.transpose(), root.transpose());
          return new GramRoot(root.toLowerMatrix());
        }
      }
    }
    try (Scratch scratch = new Scratch()) {
      return new Reflections(this, filled(scratch, count, source)).run();
    }
  }

  /** The root of the rows of both. */
  public GramRoot plus(GramRoot other) {
    return plus(other.lower.transposed());
  }

  /** The root of the rows times {@code factor}. */
  public GramRoot times(double factor) {
    return new GramRoot(lower.scaled(factor));
  }

  /** The norm of a column of A, less its part in the span of the first {@code skipped} columns. */
  public double norm(int column, int skipped) {
    return Math.sqrt(
        IntStream.rangeClosed(skipped, column)
            .mapToDouble(k -> Math.pow(lower.get(column, k), 2))
            .sum());
  }

  private Panel filled(Scratch scratch, int count, Consumer<Panel> source) {
    Panel rows = scratch.panel(count, size());
    source.accept(rows);
    return rows;
  }
}
