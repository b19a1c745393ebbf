package mercer.exact;

import java.util.Arrays;
import mercer.linalg.Dense;
import mercer.linalg.Matrix;
import mercer.linalg.Panel;
import mercer.linalg.Scratch;
import mercer.linalg.Vectors;

/**
 * Generalised least squares for the mean function's coefficients, under a flat prior. With L the
 * factor of the covariance, H the basis and Y the targets, it writes L⁻¹ H as Q R' with orthonormal
 * Q and lower-triangular R.
 *
 * @param root R
 * @param coefficients one column for each output
 * @param misfit half the squared norm of the whitened residuals
 * @param volume what each output's log likelihood loses whatever its labels are
 */
record Trend(Matrix root, Matrix coefficients, double misfit, double volume) {

  /** The restricted log likelihood, summed over the outputs. */
  double evidence() {
    return -misfit - coefficients.columns() * volume;
  }

  /** Puts the basis and the targets side by side. */
  static Panel stack(Scratch scratch, Matrix basis, Matrix targets) {
    int terms = basis.columns();
    Panel stacked = scratch.panel(basis.rows(), terms + targets.columns());
    stacked.columns(0, terms).load(basis);
    stacked.columns(terms, stacked.columns()).load(targets);
    return stacked;
  }

  /** Replaces L⁻¹ [H Y] by Q and the whitened residuals; {@code pivots} is the diagonal of L. */
  static Trend estimate(Panel whitened, int terms, double[] pivots) {
    int outputs = whitened.columns() - terms;
    Panel basis = whitened.columns(0, terms);
    Panel residuals = whitened.columns(terms, whitened.columns());
    try (Scratch scratch = new Scratch()) {
      Panel root = scratch.panel(terms, terms);
      Panel coefficients = scratch.panel(terms, outputs);
      if (terms > 0) {
        Dense.orthonormalise(basis, root);
        Dense.project(basis, residuals, coefficients);
        Dense.SERIAL.solve(root.transpose(), coefficients);
      }
      double[] values = residuals.toMatrix().values();
      double misfit = Vectors.dot(values, 0, values, 0, values.length) / 2;
      double volume =
          sumOfLogs(pivots)
              + sumOfLogs(root.diagonal())
              + (whitened.rows() - terms) * Math.log(2 * Math.PI) / 2;
      return new Trend(root.toLowerMatrix(), coefficients.toMatrix(), misfit, volume);
    }
  }

  private static double sumOfLogs(double[] values) {
    return Arrays.stream(values).map(Math::log).sum();
  }
}
