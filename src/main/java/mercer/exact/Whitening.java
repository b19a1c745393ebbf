package mercer.exact;

import java.util.Arrays;
import mercer.data.Inputs;
import mercer.kernel.PreparedInputs;
import mercer.linalg.Dense;
import mercer.linalg.Factor;
import mercer.linalg.Matrix;
import mercer.linalg.Panel;
import mercer.linalg.Scratch;
import mercer.linalg.Workers;

/** What only variances need: the factor L of the training covariance, and L⁻¹ times the basis. */
public record Whitening(Factor factor, WhitenedBasis basis) {

  /**
   * Returns k(x, x) - |v|² + |R⁻¹ h - Q' v|² for each query, where v = L⁻¹ k(training, x) and h is
   * its basis row. The last term is the uncertainty of the mean's coefficients. Overwrites {@code
   * cross}.
   */
  double[] latentVariances(double[] prior, Panel cross, Matrix terms) {
    double[] uncertain;
    try (Scratch scratch = new Scratch()) {
      factor.solve(cross);
      uncertain = trendGaps(scratch, cross, terms).squaredNorms();
    }
    double[] explained = cross.squaredNorms();

    double[] variances = new double[prior.length];
    for (int query = 0; query < prior.length; query++) {
      // At a noise-free training row the difference is zero give or take round-off.
      variances[query] = Math.max(0, prior[query] - explained[query]) + uncertain[query];
    }
    return variances;
  }

  /**
   * The whole matrix of which {@link #latentVariances} is the diagonal. It overwrites {@code
   * prior}, since a small heap may have no room in one piece for a second square.
   */
  Matrix covariance(Matrix prior, Panel cross, Matrix terms, Workers workers) {
    factor.inParts(cross, workers, factor::solve);
    try (Scratch scratch = new Scratch()) {
      Panel sum = scratch.copyOf(prior);
      new Dense(workers).multiplySymmetric(-1, cross.transpose(), 1, sum);
      sum.addToDiagonal(Arrays.stream(sum.diagonal()).map(v -> Math.max(0, -v)).toArray(), 0);
      if (terms.columns() > 0) {
        new Dense(workers)
            .multiplySymmetric(1, trendGaps(scratch, cross, terms).transpose(), 1, sum);
      }
      for (int j = 0; j < prior.rows(); j++) {
        sum.read(j, j, prior.values(), j * prior.rows() + j, prior.rows() - j);
      }
    }
    for (int column = 0; column < prior.rows(); column++) {
      for (int row = 0; row < column; row++) {
        prior.set(row, column, prior.values()[row * prior.rows() + column]);
      }
    }
    return prior;
  }

  /**
   * See {@link Conditioned.Expansion}. With g = R⁻¹ h - Q' v, the duals are -L'⁻¹ (v + Q g), and
   * the coefficients R'⁻¹ g.
   */
  Posterior covariances(Posterior posterior, Inputs queries) {
    try (Scratch scratch = new Scratch()) {
      Panel cross = scratch.panel(posterior.training().rows(), queries.rows());
      posterior
          .prepared()
          .cross(new PreparedInputs(posterior.kernel(), queries), PreparedInputs.writingTo(cross));
      factor.solve(cross);
      Panel gaps = trendGaps(scratch, cross, posterior.basis().at(queries));
      if (gaps.rows() > 0) {
        Dense.multiply(1, scratch.copyOf(basis.orthonormal()), gaps, 1, cross);
        Dense.SERIAL.solve(scratch.copyOf(basis.root()).transpose(), gaps);
      }
      factor.solveTransposed(cross);
      Dense.scale(-1, cross);
      return posterior.with(cross.toMatrix(), gaps.toMatrix());
    }
  }

  /** R⁻¹ h - Q' v for each query. */
  private Panel trendGaps(Scratch scratch, Panel solved, Matrix terms) {
    Panel gaps = scratch.copyOf(terms.transposed());
    if (terms.columns() > 0) {
      Dense.SERIAL.solve(scratch.copyOf(basis.root()), gaps);
      Dense.multiply(-1, scratch.copyOf(basis.orthonormal()).transpose(), solved, 1, gaps);
    }
    return gaps;
  }
}
