package mercer.approx;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import mercer.data.Inputs;
import mercer.data.MeanBasis;
import mercer.data.Observations;
import mercer.exact.Conditioned;
import mercer.exact.Posterior;
import mercer.linalg.Dense;
import mercer.linalg.Jitter;
import mercer.linalg.Matrix;
import mercer.linalg.NotPositiveDefiniteException;
import mercer.linalg.Panel;
import mercer.linalg.Scratch;
import mercer.linalg.Tiling;
import mercer.linalg.Workers;

/**
 * The variational sparse GP of Titsias. With a the whitened features of a query and h its basis
 * row, the latent variance is k(x, x) - |a|² + |R⁻¹ (a, h)|².
 */
public final class InducingPosterior implements Approximation {
  private static final long serialVersionUID = 1L;
  private static final int BATCH_ROWS = 1024;

  private final InducingPoints points;
  private final MeanBasis basis;
  private final Matrix duals;
  private final Matrix coefficients;
  private final Matrix precisionRoot;
  private final Posterior mean;
  private final Noise noise;

  /** What the rows were summed with, besides their own noise. */
  public record Noise(double variance, double jitter) implements Serializable {}

  /**
   * A posterior and its evidence.
   *
   * @param bound the variational lower bound on the log likelihood, restricted if there is a basis
   */
  record Solution(InducingPosterior posterior, double bound) {}

  /**
   * From its parts.
   *
   * @param precisionRoot R, the root of the precision of the features' weights and the coefficients
   */
  public InducingPosterior(
      InducingPoints points,
      MeanBasis basis,
      Matrix duals,
      Matrix coefficients,
      Matrix precisionRoot,
      Noise noise) {
    this.noise = noise;
    this.points = points;
    this.basis = basis;
    this.duals = duals;
    this.coefficients = coefficients;
    this.precisionRoot = precisionRoot;
    mean = new Posterior(points.kernel(), points.inputs(), duals, basis, coefficients);
  }

  /** The posterior on the first {@code size} points of the design. */
  static Solution solve(InducingSums.Design design, InducingSums sums, int size, Workers workers) {
    InducingPoints points = design.points().first(size);
    MeanBasis basis = design.basis();
    int width = size + basis.size();
    int all = sums.gram().rows();
    Matrix gram =
        sums.gram()
            .select(
                IntStream.concat(
                        IntStream.range(0, size), IntStream.range(design.points().size(), all))
                    .toArray());
    try (Scratch scratch = new Scratch()) {
      Panel whole = scratch.panel(width + 1, width + 1);
      Panel root = factor(gram, size, whole, workers);
      Panel weights =
          scratch.copyOf(gram.selectRows(new int[] {width}).transposed()).rows(0, width);
      Dense.SERIAL.solve(root, weights);
      double misfit = gram.get(width, width) - weights.squaredNorms()[0];

      double volume =
          2 * Arrays.stream(root.diagonal()).map(Math::log).sum()
              + sums.logNoise()
              + (sums.rows() - basis.size()) * Math.log(2 * Math.PI);
      Dense.SERIAL.solve(root.transpose(), weights);
      Dense.SERIAL.solve(scratch.copyOf(points.root()).transpose(), weights.rows(0, size));
      Matrix coefficients = weights.rows(size, width).toMatrix();
      if (basis.size() > 0) {
        coefficients.set(0, 0, coefficients.get(0, 0) + design.offset());
      }
      return new Solution(
          new InducingPosterior(
              points,
              basis,
              weights.rows(0, size).toMatrix(),
              coefficients,
              root.toLowerMatrix(),
              new Noise(design.noiseVariance(), design.jitter())),
          -(Math.max(0, misfit) + sums.unexplained(size) + volume) / 2 - basis.logScale());
    }
  }

  /**
   * With next to no noise, the data cannot tell the trend from the features that mimic it, and what
   * the prior adds is lost in the sums' round-off. A ridge of that size then settles it.
   */
  private static Panel factor(Matrix gram, int size, Panel whole, Workers workers) {
    Panel square = whole.square(0, gram.rows() - 1);
    double[] diagonal = gram.diagonal();
    try {
      return Jitter.climb(
          1e-4,
          ridge -> {
            whole.load(gram);
            square.addToDiagonal(
                IntStream.range(0, square.rows())
                    .mapToDouble(j -> (j < size ? 1 : 0) + ridge * diagonal[j])
                    .toArray(),
                0);
            new Dense(workers)
                .cholesky(square, Arrays.stream(diagonal).map(d -> 2e-15 * d).toArray(), 0);
            return square;
          });
    } catch (NotPositiveDefiniteException e) {
      throw new IllegalArgumentException(
          "The sums over the rows overflow, or do not determine the mean; rescale the inputs or choose a simpler mean",
          e);
    }
  }

  public InducingPoints points() {
    return points;
  }

  @Override
  public MeanBasis basis() {
    return basis;
  }

  public Matrix duals() {
    return duals;
  }

  @Override
  public Matrix coefficients() {
    return coefficients;
  }

  public Matrix precisionRoot() {
    return precisionRoot;
  }

  @Override
  public Choice choice() {
    return new Choice(Choice.Method.INDUCING, points.size(), false);
  }

  @Override
  public Posterior.Scores score(Inputs queries, boolean withVariance, Workers workers) {
    Posterior.Scores means = mean.score(queries, null, workers);
    if (!withVariance) {
      return means;
    }
    Matrix parts = variances(queries, workers);
    return new Posterior.Scores(means.means(), parts.times(Matrix.ofColumn(new double[] {1, 1})));
  }

  /** A row with the noise d has the leverage |R⁻¹ (a, h)|² / d on its own mean. */
  @Override
  public Posterior.Scores leftOut(Observations rows, Workers workers) {
    Matrix means = mean.score(rows.inputs(), null, workers).means();
    Matrix parts = variances(rows.inputs(), workers);
    double[] variances = rows.noise(noise.variance());
    for (int row = 0; row < variances.length; row++) {
      double leverage = parts.get(row, 1) / (variances[row] + noise.jitter());
      double rest = leverage < 1 ? 1 - leverage : Double.NaN;
      double label = rows.targets().get(row, 0);
      means.set(row, 0, label - (label - means.get(row, 0)) / rest);
      variances[row] = parts.get(row, 0) + parts.get(row, 1) / rest;
    }
    return new Posterior.Scores(means, Matrix.ofColumn(variances));
  }

  @Override
  public void expand(
      Inputs queries, boolean withCovariances, Workers workers, Consumer<Expansion> visitor) {
    Conditioned.inChunks(
        queries, workers, mean, chunk -> withCovariances ? covariances(chunk) : null, visitor);
  }

  @Override
  public Inputs examples() {
    return points.inputs();
  }

  /**
   * With u = (R R')⁻¹ (a, h), the features' weights are u less a, and the rest of u is the
   * coefficients.
   */
  private Posterior covariances(Inputs batch) {
    try (Scratch scratch = new Scratch()) {
      InducingPoints.Features features = points.features(scratch);
      Panel root = scratch.copyOfLower(precisionRoot);
      Panel z = scratch.panel(batch.rows(), root.rows());
      Panel whitened = z.columns(0, points.size());
      Panel terms = z.columns(points.size(), z.columns()).load(basis.at(batch));
      features.write(batch, whitened);
      Matrix negated = whitened.toMatrix().scaled(-1);
      Dense.SERIAL.solve(root, z.transpose());
      Dense.SERIAL.solve(root.transpose(), z.transpose());
      whitened.add(negated);
      Dense.SERIAL.solve(features.root().transpose(), whitened.transpose());
      return mean.with(whitened.toMatrix().transposed(), terms.toMatrix().transposed());
    }
  }

  /**
   * Two columns: the variance that the features cannot explain, and that of their weights and the
   * coefficients.
   */
  private Matrix variances(Inputs queries, Workers workers) {
    Tiling batches =
        Tiling.even(
            queries.rows(), Math.min(BATCH_ROWS, (queries.rows() - 1) / workers.threads() + 1));
    try (Scratch scratch = new Scratch()) {
      InducingPoints.Features features = points.features(scratch);
      Panel root = scratch.copyOfLower(precisionRoot);
      return Matrix.stack(
          workers.map(
              batches.count(),
              batch ->
                  variances(
                      queries.slice(batches.start(batch), batches.end(batch)), features, root)));
    }
  }

  private Matrix variances(Inputs batch, InducingPoints.Features features, Panel root) {
    try (Scratch scratch = new Scratch()) {
      Panel z = scratch.panel(batch.rows(), root.rows());
      Panel whitened = z.columns(0, points.size());
      double[] variances = features.write(batch, whitened);
      double[] explained = whitened.transpose().squaredNorms();
      Arrays.setAll(variances, row -> Math.max(0, variances[row] - explained[row]));
      z.columns(points.size(), z.columns()).load(basis.at(batch));
      Dense.SERIAL.solve(root, z.transpose());
      return Matrix.beside(
          List.of(Matrix.ofColumn(variances), Matrix.ofColumn(z.transpose().squaredNorms())));
    }
  }
}
