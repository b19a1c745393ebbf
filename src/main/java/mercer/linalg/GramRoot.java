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

  private static final double LEAST_PIVOT = 1e-140;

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
      return reflecting(filled(scratch, count, source).toMatrix());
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

  /** Householder reflections, which take one column of the new rows at a time into the triangle. */
  private GramRoot reflecting(Matrix rows) {
    GramRoot result = new GramRoot(new Matrix(size(), size(), lower.values().clone()));
    Matrix root = result.lower;
    double[][] columns = IntStream.range(0, size()).mapToObj(rows::column).toArray(double[][]::new);
    int count = rows.rows();
    for (int j = 0; j < size(); j++) {
      Workers.checkCancelled();
      double below = Vectors.dot(columns[j], 0, columns[j], 0, count);
      double norm = Math.sqrt(Math.pow(root.get(j, j), 2) + below);
      double head = root.get(j, j) + norm;
      for (int k = j + 1; below > 0 && k < size(); k++) {
        double along =
            (head * root.get(k, j) + Vectors.dot(columns[j], 0, columns[k], 0, count))
                / (head * norm);
        root.set(k, j, along * head - root.get(k, j));
        Vectors.addScaled(-along, columns[j], columns[k], 0, count);
      }
      root.set(j, j, Math.max(norm, Math.max(LEAST_PIVOT, 1e-16 * result.norm(j, 0))));
    }
    return result;
  }
}
