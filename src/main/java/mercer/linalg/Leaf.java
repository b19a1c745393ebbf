package mercer.linalg;

/**
 * The ends of the recursions in {@link Dense}: lower triangles so small that plain loops on a copy
 * beat a call of the BLAS. One thread owns an instance.
 */
final class Leaf {
  static final int MAX_ORDER = 16;

  private final double[] values = new double[MAX_ORDER * MAX_ORDER];

  /** See {@link Dense#cholesky}. */
  void cholesky(Panel a, double[] minPivots, int firstRow) {
    int order = read(a);
    for (int j = 0; j < order; j++) {
      double pivot = values[at(j, j)];
      if (!(pivot > minPivots[firstRow + j] && pivot < Double.POSITIVE_INFINITY)) {
        throw new NotPositiveDefiniteException(firstRow + j);
      }
      double root = Math.sqrt(pivot);
      for (int i = j; i < order; i++) {
        values[at(i, j)] /= root;
      }
      for (int k = j + 1; k < order; k++) {
        double factor = values[at(k, j)];
        for (int i = k; i < order; i++) {
          values[at(i, k)] -= factor * values[at(i, j)];
        }
      }
    }
    write(a);
  }

  /** Replaces L by -L⁻¹. */
  void invertNegated(Panel lower) {
    int order = read(lower);
    for (int j = order - 1; j >= 0; j--) {
      double inverse = 1 / values[at(j, j)];
      for (int i = order - 1; i > j; i--) {
        double sum = 0;
        for (int k = j + 1; k <= i; k++) {
          sum += values[at(i, k)] * values[at(k, j)];
        }
        values[at(i, j)] = -sum * inverse;
      }
      values[at(j, j)] = -inverse;
    }
    write(lower);
  }

  /** Replaces M by M' M. */
  void gram(Panel lower) {
    int order = read(lower);
    for (int j = 0; j < order; j++) {
      for (int i = j; i < order; i++) {
        double sum = 0;
        for (int k = i; k < order; k++) {
          sum += values[at(k, i)] * values[at(k, j)];
        }
        values[at(i, j)] = sum;
      }
    }
    write(lower);
  }

  private int read(Panel lower) {
    for (int j = 0; j < lower.rows(); j++) {
      lower.read(j, j, values, at(j, j), lower.rows() - j);
    }
    return lower.rows();
  }

  private void write(Panel lower) {
    for (int j = 0; j < lower.rows(); j++) {
      lower.write(j, j, values, at(j, j), lower.rows() - j);
    }
  }

  private static int at(int row, int column) {
    return column * MAX_ORDER + row;
  }
}
