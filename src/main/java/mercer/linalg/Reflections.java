package mercer.linalg;

/**
 * Takes new rows into a {@link GramRoot} by Householder reflections, one for each column. Those of
 * a few columns are applied to all later ones together, by matrix products.
 */
final class Reflections {
  private static final int WIDTH = 16;
  private static final double LEAST_PIVOT = 1e-140;

  private final GramRoot result;
  private final Matrix root;
  private final Panel rows;

  /** Overwrites {@code rows}. */
  Reflections(GramRoot earlier, Panel rows) {
    root = earlier.lower().scaled(1);
    result = new GramRoot(root);
    this.rows = rows;
  }

  GramRoot run() {
    for (int from = 0; from < root.rows(); from += WIDTH) {
      Workers.checkCancelled();
      int to = Math.min(root.rows(), from + WIDTH);
      double[] heads = new double[to - from];
      double[] divisors = new double[to - from];
      reflectWithin(from, heads, divisors);
      if (to < root.rows()) {
        reflectRest(from, heads, divisors);
      }
    }
    return result;
  }

  /**
   * Reflection j is I - v v' / divisor, where v is its head above what is then column j of the
   * rows. A column of zeros needs none, and gets the head 0.
   */
  private void reflectWithin(int from, double[] heads, double[] divisors) {
    int count = rows.rows();
    double[][] columns = new double[heads.length][count];
    for (int j = 0; j < columns.length; j++) {
      rows.read(0, from + j, columns[j], 0, count);
    }
    for (int j = 0; j < columns.length; j++) {
      int own = from + j;
      double below = Vectors.dot(columns[j], 0, columns[j], 0, count);
      double norm = Math.sqrt(Math.pow(root.get(own, own), 2) + below);
      heads[j] = below > 0 ? root.get(own, own) + norm : 0;
      divisors[j] = below > 0 ? heads[j] * norm : 1;
      for (int k = j + 1; below > 0 && k < columns.length; k++) {
        double product = Vectors.dot(columns[j], 0, columns[k], 0, count);
        double along = (heads[j] * root.get(from + k, own) + product) / divisors[j];
        root.set(from + k, own, along * heads[j] - root.get(from + k, own));
        Vectors.addScaled(-along, columns[j], columns[k], 0, count);
      }
      root.set(own, own, Math.max(norm, Math.max(LEAST_PIVOT, 1e-16 * result.norm(own, 0))));
      rows.write(0, own, columns[j], 0, count);
    }
  }

  /**
   * Each reflection sees what those before it left, so the multiples of v to take away solve a
   * triangle with the divisors on its diagonal and the products of the v below it.
   */
  private void reflectRest(int from, double[] heads, double[] divisors) {
    int to = from + heads.length;
    Panel vectors = rows.columns(from, to);
    Panel rest = rows.columns(to, rows.columns());
    Matrix headed = new Matrix(rest.columns(), heads.length);
    for (int j = 0; j < heads.length; j++) {
      for (int k = 0; k < headed.rows(); k++) {
        headed.set(k, j, heads[j] * root.get(to + k, from + j));
      }
    }
    Matrix along;
    try (Scratch scratch = new Scratch()) {
      Panel triangle = scratch.panel(heads.length, heads.length);
      Dense.SERIAL.multiplySymmetric(1, vectors.transpose(), 0, triangle);
      for (int j = 0; j < heads.length; j++) {
        triangle.write(j, j, divisors, j, 1);
      }
      Panel multiples = scratch.copyOf(headed);
      Dense.multiply(1, rest.transpose(), vectors, 1, multiples);
      Dense.SERIAL.solve(triangle, multiples.transpose());
      Dense.multiply(-1, vectors, multiples.transpose(), 1, rest);
      along = multiples.toMatrix();
    }
    for (int j = 0; j < heads.length; j++) {
      for (int k = 0; heads[j] > 0 && k < along.rows(); k++) {
        root.set(to + k, from + j, along.get(k, j) * heads[j] - root.get(to + k, from + j));
      }
    }
  }
}
