package mercer.approx;

import java.util.Arrays;
import java.util.stream.IntStream;
import mercer.data.Inputs;
import mercer.data.MeanBasis;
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
      Matrix precisionRoot) {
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
              points, basis, weights.rows(0, size).toMatrix(), coefficients, root.toLowerMatrix()),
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
    double[] variances = new double[queries.rows()];
    Tiling batches =
        Tiling.even(
            queries.rows(), Math.min(BATCH_ROWS, (queries.rows() - 1) / workers.threads() + 1));
    try (Scratch scratch = new Scratch()) {
      InducingPoints.Features features = points.features(scratch);
      Panel root = scratch.copyOf(precisionRoot);
      workers.forEach(
          batches.count(),
          batch -> {
            double[] part =
                variances(queries.slice(batches.start(batch), batches.end(batch)), features, root);
            System.arraycopy(part, 0, variances, batches.start(batch), part.length);
          });
    }
    return new Posterior.Scores(means.means(), Matrix.ofColumn(variances));
  }

  private double[] variances(Inputs batch, InducingPoints.Features features, Panel root) {
    try (Scratch scratch = new Scratch()) {
      Panel z = scratch.panel(batch.rows(), root.rows());
      Panel whitened = z.columns(0, points.size());
      double[] variances = features.write(batch, whitened);
      double[] explained = whitened.transpose().squaredNorms();
      z.columns(points.size(), z.columns()).load(basis.at(batch));
      Dense.SERIAL.solve(root, z.transpose());
      double[] uncertain = z.transpose().squaredNorms();
      Arrays.setAll(
          variances, row -> Math.max(0, variances[row] - explained[row]) + uncertain[row]);
      return variances;
    }
  }
}
