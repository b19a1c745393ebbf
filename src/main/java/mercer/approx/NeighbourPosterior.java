package mercer.approx;

import java.util.Arrays;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import mercer.data.Inputs;
import mercer.data.MeanBasis;
import mercer.data.Observations;
import mercer.exact.ExactFit;
import mercer.exact.Posterior;
import mercer.kernel.PreparedInputs;
import mercer.learn.Hyperparameters;
import mercer.linalg.Dense;
import mercer.linalg.Jitter;
import mercer.linalg.Matrix;
import mercer.linalg.Panel;
import mercer.linalg.Scratch;
import mercer.linalg.Vectors;
import mercer.linalg.Workers;

/**
 * Conditions each query on its own neighbours, with the trend of all rows. For a query with the
 * basis row h, and neighbours with the covariance L L', basis H and labels y, let v = L⁻¹ k and g =
 * h - (L⁻¹ H)' v. The mean is h'β + v' L⁻¹ (y - H β), and the latent variance k(x, x) - |v|² + |R⁻¹
 * g|².
 *
 * @param jitter what every neighbourhood's diagonal gets; one that needs more climbs the ladder
 * @param coefficients β
 * @param basisRoot R, the root of the precision of β
 */
public record NeighbourPosterior(
    Hyperparameters at,
    double jitter,
    MeanBasis basis,
    Matrix coefficients,
    Matrix basisRoot,
    Index index,
    Choice choice)
    implements Approximation {
  /** Takes the trend from the exact fit of a sample. */
  static NeighbourPosterior of(ExactFit sample, Index index, Choice choice) {
    return new NeighbourPosterior(
        sample.hyperparameters(),
        sample.jitter(),
        sample.basis(),
        sample.coefficients(),
        sample.whitenedBasis().root(),
        index,
        choice);
  }

  @Override
  public Posterior.Scores score(Inputs queries, boolean withVariance, Workers workers) {
    return score(queries, query -> Gap.NONE, workers);
  }

  Posterior.Scores score(Inputs queries, IntFunction<Gap> gaps, Workers workers) {
    Matrix terms = basis.at(queries);
    Matrix means = terms.times(coefficients);
    Matrix trendGaps = terms.transposed();
    double[] variances = new PreparedInputs(at.kernel(), queries).diagonal();
    index.visit(
        queries,
        gaps,
        counts(),
        workers,
        (query, neighbours) -> {
          if (neighbours.size() > 0) {
            double[] products = products(queries.slice(query, query + 1), neighbours.rows());
            variances[query] = Math.max(0, variances[query] - products[0]);
            means.values()[query] += products[1];
            Vectors.addScaled(
                -1, products, 2, trendGaps.values(), query * basis.size(), basis.size());
          }
        });
    if (basis.size() > 0) {
      try (Scratch scratch = new Scratch()) {
        Panel solved = scratch.copyOf(trendGaps);
        Dense.SERIAL.solve(scratch.copyOf(basisRoot), solved);
        Vectors.addScaled(1, solved.squaredNorms(), variances, 0, variances.length);
      }
    }
    return new Posterior.Scores(means, Matrix.ofColumn(variances));
  }

  /** The neighbours to take from each level. */
  private int[] counts() {
    int levels = choice.far() ? index.levels() : 1;
    int[] counts = new int[levels];
    Arrays.fill(counts, choice.size() / 4 / Math.max(1, levels - 1));
    counts[0] = choice.size() - (levels - 1) * counts[0];
    return counts;
  }

  /** v' L⁻¹ times k, the residuals, and each column of the basis. */
  private double[] products(Inputs query, Observations neighbours) {
    int count = neighbours.rows();
    PreparedInputs prepared = new PreparedInputs(at.kernel(), neighbours.inputs());
    Matrix terms = basis.at(neighbours.inputs());
    double[] residuals = neighbours.targets().column(0);
    for (int term = 0; term < basis.size(); term++) {
      Vectors.addScaled(
          -coefficients.get(term, 0), terms.values(), term * count, residuals, 0, count);
    }
    try (Scratch scratch = new Scratch()) {
      Panel factor =
          factor(prepared, neighbours.noise(at.noiseVariance()), scratch.panel(count, count));
      Panel columns = scratch.panel(count, 2 + basis.size());
      prepared.cross(new PreparedInputs(at.kernel(), query), PreparedInputs.writingTo(columns));
      columns.write(0, 1, residuals, 0, count);
      columns.columns(2, columns.columns()).load(terms);
      Dense.SERIAL.solve(factor, columns);
      double[] solved = columns.toMatrix().values();
      return IntStream.range(0, columns.columns())
          .mapToDouble(j -> Vectors.dot(solved, 0, solved, j * count, count))
          .toArray();
    }
  }

  private Panel factor(PreparedInputs prepared, double[] noise, Panel square) {
    return Jitter.climb(
        Vectors.mean(prepared.diagonal()),
        more -> {
          prepared.fillLower(square, 0, noise.length);
          square.addToDiagonal(
              Arrays.stream(noise).map(v -> v + Math.max(jitter, more)).toArray(), 0);
          Dense.SERIAL.cholesky(square, Jitter.minPivots(square.diagonal()), 0);
          return square;
        });
  }
}
