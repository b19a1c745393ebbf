package mercer.exact;

import java.util.function.Function;
import mercer.data.MeanBasis;
import mercer.data.MeanFunction;
import mercer.data.Observations;
import mercer.kernel.PreparedInputs;
import mercer.learn.Hyperparameters;
import mercer.linalg.Factor;
import mercer.linalg.Jitter;
import mercer.linalg.Matrix;
import mercer.linalg.NotPositiveDefiniteException;
import mercer.linalg.Panel;
import mercer.linalg.Scratch;
import mercer.linalg.TiledCholesky;
import mercer.linalg.Tiling;
import mercer.linalg.Vectors;
import mercer.linalg.Workers;

/**
 * The exact solution, wherever its factor is made and kept.
 *
 * @param factoriser factors a covariance, or throws {@link NotPositiveDefiniteException}
 */
public record ExactSolver(Tiling tiling, Function<Covariance, Factor> factoriser, Workers workers) {
  /** A fit, and the factor that was made on the way to it. */
  public record Solution(ExactFit fit, Factor factor) {}

  /** For this many rows, on threads of this process. */
  public static ExactSolver local(int rows, Workers workers) {
    return new ExactSolver(
        Tiling.forFactor(rows),
        covariance -> TiledCholesky.factor(covariance, workers, done -> {}),
        workers);
  }

  /** Factors all rows once, with the least jitter that works. */
  public Solution solve(Observations rows, Hyperparameters hyperparameters, MeanFunction mean) {
    MeanBasis basis = MeanBasis.of(mean, rows.inputs());
    double variance =
        Vectors.mean(new PreparedInputs(hyperparameters.kernel(), rows.inputs()).diagonal());
    try {
      return Jitter.climb(variance, jitter -> solve(rows, hyperparameters, basis, jitter));
    } catch (NotPositiveDefiniteException e) {
      throw new IllegalArgumentException(
          "The kernel matrix of "
              + hyperparameters.kernel().expression()
              + " cannot be factored, even with jitter; its entries may overflow or all be zero."
              + " Rescale the inputs or raise noiseVariance; if the kernel is your own, KernelMatrix.check shows whether it is valid",
          e);
    }
  }

  /**
   * Factors all rows with this jitter.
   *
   * @throws NotPositiveDefiniteException if that is too little
   */
  public Solution solve(
      Observations rows, Hyperparameters hyperparameters, MeanBasis basis, double jitter) {
    Factor factor = factoriser.apply(new Covariance(rows, hyperparameters, jitter, tiling));
    try {
      return new Solution(condition(rows, hyperparameters, basis, jitter, factor, workers), factor);
    } catch (Throwable e) {
      factor.release();
      throw e;
    }
  }

  /** The fit of these targets, given the factor of their covariance. */
  static ExactFit condition(
      Observations rows,
      Hyperparameters hyperparameters,
      MeanBasis basis,
      double jitter,
      Factor factor,
      Workers workers) {
    int terms = basis.size();
    Centred centred = Centred.of(rows.targets(), basis);
    int outputs = rows.targets().columns();
    try (Scratch scratch = new Scratch()) {
      Panel columns = Trend.stack(scratch, basis.at(rows.inputs()), centred.targets());
      factor.inParts(columns, workers, factor::solve);
      Trend trend = Trend.estimate(columns, terms, factor.diagonal());
      Panel duals = columns.columns(terms, terms + outputs);
      factor.inParts(duals, workers, factor::solveTransposed);
      Matrix coefficients = trend.coefficients();
      for (int output = 0; terms > 0 && output < outputs; output++) {
        coefficients.set(
            0, output, coefficients.get(0, output) + centred.offsets().values()[output]);
      }
      ExactFit fit =
          new ExactFit(
              rows,
              hyperparameters,
              basis,
              jitter,
              duals.toMatrix(),
              coefficients,
              new WhitenedBasis(columns.columns(0, terms).toMatrix(), trend.root()),
              trend.evidence() - basis.logScale());
      return outputs == 1
          ? fit
          : fit.withEvidence(
              Vectors.sum(fit.fits(), 0, outputs) - outputs * (trend.volume() + basis.logScale()));
    }
  }
}
