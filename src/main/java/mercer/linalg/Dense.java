package mercer.linalg;

import mercer.linalg.Blas.Triangular;

/**
 * In-place algebra on panels. Each routine halves its problem until it is small, which turns nearly
 * all of its work into matrix products. Symmetric and triangular matrices live in the lower
 * triangle; what lies above it is neither read nor kept.
 */
public record Dense(Workers workers) {
  /** Works on the calling thread alone. */
  public static final Dense SERIAL = new Dense(Workers.SERIAL);

  /** C = alpha A B + beta C, on the calling thread. */
  public static void multiply(double alpha, Panel a, Panel b, double beta, Panel c) {
    if (a.rows() != c.rows() || a.columns() != b.rows() || b.columns() != c.columns()) {
      throw new IllegalArgumentException("The shapes of a product do not match");
    }
    if (c.transposed) {
      multiply(alpha, b.transpose(), a.transpose(), beta, c.transpose());
    } else if (c.rows() > 0 && c.columns() > 0) {
      Blas.INSTANCE.gemm(alpha, a, b, beta, c);
    }
  }

  /** Multiplies every entry by {@code factor}. */
  public static void scale(double factor, Panel panel) {
    scaleRows(Vectors.filled(panel.rows(), factor), panel);
  }

  /** Multiplies each row by its factor. */
  public static void scaleRows(double[] factors, Panel panel) {
    double[] column = new double[panel.rows()];
    for (int j = 0; j < panel.columns(); j++) {
      panel.read(0, j, column, 0, column.length);
      Vectors.multiply(factors, column, 0, column.length);
      panel.write(0, j, column, 0, column.length);
    }
  }

  /** Replaces independent columns H by orthonormal Q, and writes the triangle R of H = Q R'. */
  public static void orthonormalise(Panel columns, Panel root) {
    SERIAL.multiplySymmetric(1, columns.transpose(), 0, root);
    SERIAL.cholesky(root, new double[root.rows()], 0);
    SERIAL.solve(root, columns.transpose());
  }

  /** Writes Q' Y to {@code coordinates}, and takes the part in the span of Q away from Y. */
  public static void project(Panel q, Panel y, Panel coordinates) {
    multiply(1, q.transpose(), y, 0, coordinates);
    multiply(-1, q, coordinates, 1, y);
  }

  /** C = alpha A B + beta C, with its columns shared among the workers. */
  public void multiplyInParts(double alpha, Panel a, Panel b, double beta, Panel c) {
    workers.split(
        c.columns(),
        2.0 * c.rows() * c.columns() * a.columns(),
        (from, to) -> multiply(alpha, a, b.columns(from, to), beta, c.columns(from, to)));
  }

  /** The symmetric C = alpha A A' + beta C. */
  public void multiplySymmetric(double alpha, Panel a, double beta, Panel c) {
    int order = c.rows();
    workers.splitTriangle(
        order,
        (double) order * order * a.columns(),
        (from, to) -> {
          Panel own = a.rows(from, to);
          Blas.INSTANCE.syrk(alpha, own, beta, c.square(from, to));
          Panel below = c.rows(to, order).columns(from, to);
          multiply(alpha, a.rows(to, order), own.transpose(), beta, below);
        });
  }

  /** Replaces B by T B, where T is a lower triangle or the transpose of one. */
  public void multiplyTriangle(Panel t, Panel b) {
    triangular(Triangular.MULTIPLY, t, b);
  }

  /** Replaces B by T⁻¹ B, where T is a lower triangle or the transpose of one. */
  public void solve(Panel t, Panel b) {
    triangular(Triangular.SOLVE, t, b);
  }

  /**
   * Replaces A by L with L L' = A.
   *
   * @param minPivots the least squared pivot that counts as positive, for each row
   * @param firstRow where A's rows start in {@code minPivots}, and in the error
   */
  public void cholesky(Panel a, double[] minPivots, int firstRow) {
    cholesky(a, minPivots, firstRow, new Leaf());
  }

  private void cholesky(Panel a, double[] minPivots, int firstRow, Leaf leaf) {
    int order = a.rows();
    if (order <= Leaf.MAX_ORDER) {
      leaf.cholesky(a, minPivots, firstRow);
      return;
    }
    int half = half(order);
    Panel top = a.square(0, half);
    Panel below = a.rows(half, order).columns(0, half);
    Panel rest = a.square(half, order);
    cholesky(top, minPivots, firstRow, leaf);
    solve(top, below.transpose());
    multiplySymmetric(-1, below, 1, rest);
    cholesky(rest, minPivots, firstRow + half, leaf);
  }

  /** Replaces the Cholesky factor of A by A⁻¹. */
  public void invertFromCholesky(Panel factor) {
    Leaf leaf = new Leaf();
    invertNegated(factor, leaf);
    gramOfTriangle(factor, leaf);
  }

  /**
   * Replaces L by -L⁻¹, whose lower block is the plain product of the two halves with that of L.
   * Products are several times faster than solves on small blocks, and lose no more digits than
   * factoring did.
   */
  private void invertNegated(Panel lower, Leaf leaf) {
    int order = lower.rows();
    if (order <= Leaf.MAX_ORDER) {
      leaf.invertNegated(lower);
      return;
    }
    int half = half(order);
    Panel top = lower.square(0, half);
    Panel below = lower.rows(half, order).columns(0, half);
    Panel rest = lower.square(half, order);
    workers.split(
        2,
        (double) order * order * order / 12,
        (from, to) -> {
          for (int part = from; part < to; part++) {
            invertNegated(part == 0 ? top : rest, from == 0 ? leaf : new Leaf());
          }
        });
    multiplyTriangle(top.transpose(), below.transpose());
    multiplyTriangle(rest, below);
  }

  /** Replaces a lower triangle M by M' M. */
  private void gramOfTriangle(Panel lower, Leaf leaf) {
    int order = lower.rows();
    if (order <= Leaf.MAX_ORDER) {
      leaf.gram(lower);
      return;
    }
    int half = half(order);
    Panel top = lower.square(0, half);
    Panel below = lower.rows(half, order).columns(0, half);
    Panel rest = lower.square(half, order);
    gramOfTriangle(top, leaf);
    multiplySymmetric(1, below.transpose(), 1, top);
    triangular(Triangular.MULTIPLY, rest.transpose(), below);
    gramOfTriangle(rest, leaf);
  }

  private void triangular(Triangular operation, Panel t, Panel b) {
    if (t.rows() != b.rows() || t.columns() != b.rows()) {
      throw new IllegalArgumentException("The triangle does not match the right-hand sides");
    }
    workers.split(
        b.columns(),
        (double) t.rows() * t.rows() * b.columns(),
        (from, to) -> triangularPart(operation, t, b.columns(from, to)));
  }

  private static void triangularPart(Triangular operation, Panel t, Panel b) {
    int order = t.rows();
    if (order <= Blas.INSTANCE.triangularLeaf(operation, b.columns())) {
      if (b.transposed) {
        Blas.INSTANCE.triangular(operation, false, t.transpose(), b.transpose());
      } else if (order > 0) {
        Blas.INSTANCE.triangular(operation, true, t, b);
      }
      return;
    }
    // One half of the rows stands alone, and the other also depends on it.
    int half = half(order);
    int[] alone = t.transposed ? new int[] {half, order} : new int[] {0, half};
    int[] dependent = t.transposed ? new int[] {0, half} : new int[] {half, order};
    Panel coupling = t.rows(dependent[0], dependent[1]).columns(alone[0], alone[1]);
    Panel aloneRows = b.rows(alone[0], alone[1]);
    Panel dependentRows = b.rows(dependent[0], dependent[1]);
    if (operation == Triangular.SOLVE) {
      triangularPart(operation, t.square(alone[0], alone[1]), aloneRows);
      multiply(-1, coupling, aloneRows, 1, dependentRows);
      triangularPart(operation, t.square(dependent[0], dependent[1]), dependentRows);
    } else {
      triangularPart(operation, t.square(dependent[0], dependent[1]), dependentRows);
      multiply(1, coupling, aloneRows, 1, dependentRows);
      triangularPart(operation, t.square(alone[0], alone[1]), aloneRows);
    }
  }

  /** About half, on a multiple of the width of BLAS micro-kernels. */
  private static int half(int order) {
    return (order + 15) / 16 * 8;
  }
}
