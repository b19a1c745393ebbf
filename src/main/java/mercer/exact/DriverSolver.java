package mercer.exact;

import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleConsumer;
import java.util.stream.IntStream;
import mercer.data.MeanBasis;
import mercer.data.MeanFunction;
import mercer.data.Observations;
import mercer.kernel.PreparedInputs;
import mercer.learn.Hyperparameters;
import mercer.linalg.CholeskyFactor;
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
 * The exact solution in one process.
 *
 * @param progress told the fraction of the factorisation that is done
 */
public record DriverSolver(Workers workers, DoubleConsumer progress) {
  /** A fit, and the factor that was made on the way to it. */
  public record Solution(ExactFit fit, Whitening whitening) {}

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
              + " Rescale the inputs or raise noiseVariance",
          e);
    }
  }

  /** Computes the factor of an earlier fit again. */
  public Whitening whitening(ExactFit fit) {
    return whitening(fit, factor(fit.rows(), fit.hyperparameters(), fit.jitter()));
  }

  /** Completes a stored factor. */
  public static Whitening whitening(ExactFit fit, CholeskyFactor factor) {
    return condition(fit.rows(), fit.hyperparameters(), fit.basis(), fit.jitter(), factor)
        .whitening();
  }

  private Solution solve(
      Observations rows, Hyperparameters hyperparameters, MeanBasis basis, double jitter) {
    return condition(rows, hyperparameters, basis, jitter, factor(rows, hyperparameters, jitter));
  }

  private CholeskyFactor factor(Observations rows, Hyperparameters hyperparameters, double jitter) {
    Tiling tiling = Tiling.forFactor(rows.rows());
    List<PreparedInputs> tiles =
        IntStream.range(0, tiling.count())
            .mapToObj(tile -> rows.inputs().slice(tiling.start(tile), tiling.end(tile)))
            .map(inputs -> new PreparedInputs(hyperparameters.kernel(), inputs))
            .toList();
    double[] noise =
        Arrays.stream(rows.noise(hyperparameters.noiseVariance())).map(v -> v + jitter).toArray();
    double[] diagonal = tiles.stream().flatMapToDouble(t -> Arrays.stream(t.diagonal())).toArray();
    Vectors.addScaled(1, noise, diagonal, 0, diagonal.length);
    TiledCholesky.Source covariance =
        (row, column, out) -> {
          if (row == column) {
            tiles.get(row).fillLower(out, 0, out.columns());
            out.addToDiagonal(noise, tiling.start(row));
          } else {
            tiles.get(row).cross(tiles.get(column), PreparedInputs.writingTo(out));
          }
        };
    return TiledCholesky.factor(tiling, covariance, Jitter.minPivots(diagonal), workers, progress);
  }

  private static Solution condition(
      Observations rows,
      Hyperparameters hyperparameters,
      MeanBasis basis,
      double jitter,
      CholeskyFactor factor) {
    int terms = basis.size();
    Centred centred = Centred.of(rows.targets(), basis);
    int outputs = rows.targets().columns();
    try (Scratch scratch = new Scratch()) {
      Panel columns = Trend.stack(scratch, basis.at(rows.inputs()), centred.targets());
      factor.solve(columns);
      Trend trend = Trend.estimate(columns, terms, factor.diagonal());
      Panel duals = columns.columns(terms, terms + outputs);
      factor.solveTransposed(duals);
      Matrix coefficients = trend.coefficients();
      for (int output = 0; terms > 0 && output < outputs; output++) {
        coefficients.set(
            0, output, coefficients.get(0, output) + centred.offsets().values()[output]);
      }
      double evidence = trend.evidence() - outputs * basis.logScale();
      return new Solution(
          new ExactFit(
              rows, hyperparameters, basis, jitter, duals.toMatrix(), coefficients, evidence),
          new Whitening(factor, columns.columns(0, terms).toMatrix(), trend.root()));
    }
  }
}
