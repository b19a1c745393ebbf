package mercer.methods;

import java.io.Serializable;
import java.util.Arrays;
import java.util.OptionalDouble;
import java.util.function.UnaryOperator;
import mercer.linalg.Dense;
import mercer.linalg.GramRoot;
import mercer.linalg.Matrix;
import mercer.linalg.Panel;
import mercer.linalg.Scratch;
import mercer.linalg.Vectors;

/**
 * The posterior of a linear model's weights.
 *
 * @param root of the prior's rows and the data's together; without its last row and column, it is
 *     the Cholesky factor of the posterior precision
 * @param alpha the factor on the prior's precision
 * @param beta the precision of the noise
 */
public record WeightPosterior(GramRoot root, double alpha, double beta, double evidence)
    implements Serializable {
  /** The weight of a vague hyperprior, in rows. It keeps perfect and useless fits finite. */
  private static final double VAGUE = 1e-6;

  private static final double LOOSE = 1e-20;

  /** Learns the precisions that are not given, by MacKay's re-estimation of the evidence. */
  public static WeightPosterior of(
      LinearSums sums,
      WeightPrior prior,
      OptionalDouble alpha,
      OptionalDouble beta,
      int maxIter,
      double tolerance) {
    int size = sums.functions();
    int flat = size - prior.rows().rows();
    double labelVariance = Math.pow(WeightPrior.spread(sums, size, flat), 2);
    double reach = 0;
    for (int j = flat; j < size; j++) {
      reach += Math.pow(WeightPrior.spread(sums, j, flat) / prior.rows().get(j - flat, j), 2);
    }
    double weightVariance = reach == 0 ? 1 : labelVariance / reach;
    UnaryOperator<WeightPosterior> climb =
        start -> {
          WeightPosterior current = start;
          for (int step = 0; step < maxIter && (alpha.isEmpty() || beta.isEmpty()); step++) {
            double[] weights = solve(current.root);
            double determined = prior.rows().rows() - current.alpha * current.priorShare(prior);
            double freedom = Math.max(0, sums.rows() - flat - determined);
            double nextAlpha =
                (Math.max(0, determined) + VAGUE)
                    / (misfit(prior.rows(), weights) + VAGUE * weightVariance);
            double nextBeta =
                (freedom + VAGUE)
                    / (misfit(sums.root().lower().transposed(), weights)
                        + VAGUE * labelVariance * (freedom < VAGUE ? 1 : 1e-12));
            WeightPosterior next = at(sums, prior, alpha.orElse(nextAlpha), beta.orElse(nextBeta));
            double change =
                Math.abs(Math.log(next.alpha / current.alpha))
                    + Math.abs(Math.log(next.beta / current.beta));
            current = next;
            if (change < tolerance) {
              break;
            }
          }
          return current;
        };
    double startingBeta = beta.orElse(10 / labelVariance / (sums.weight() / sums.rows()));
    WeightPosterior plain =
        climb.apply(at(sums, prior, alpha.orElse(1 / weightVariance), startingBeta));
    if (alpha.isPresent() || maxIter == 0) {
      return plain;
    }
    // Where the signal is a small difference of large functions, only a very loose prior sees it.
    WeightPosterior loose = climb.apply(at(sums, prior, LOOSE / weightVariance, startingBeta));
    return loose.evidence > plain.evidence + 1 ? loose : plain;
  }

  private static WeightPosterior at(LinearSums sums, WeightPrior prior, double alpha, double beta) {
    int size = sums.functions();
    int restrained = prior.rows().rows();
    Matrix rows =
        new Matrix(
            restrained,
            size + 1,
            Arrays.stream(prior.rows().values()).map(v -> v * Math.sqrt(alpha)).toArray());
    GramRoot data = sums.root().times(Math.sqrt(beta));
    GramRoot root = restrained == 0 ? data : data.plus(rows);
    double evidence =
        prior.logDeterminant()
            + (restrained * Math.log(alpha)
                    + sums.rows() * Math.log(beta)
                    + sums.logWeight()
                    - Math.pow(root.lower().get(size, size), 2)
                    - (sums.rows() - size + restrained) * Math.log(2 * Math.PI))
                / 2
            - Arrays.stream(root.lower().diagonal(), 0, size).map(Math::log).sum();
    return new WeightPosterior(root, alpha, beta, evidence);
  }

  /** The weights that best fit the last column of a root's rows from the others. */
  static double[] solve(GramRoot root) {
    int size = root.size() - 1;
    try (Scratch scratch = new Scratch()) {
      Panel lower = scratch.copyOfLower(root.lower());
      Panel weights = lower.rows(size, size + 1).columns(0, size);
      Dense.SERIAL.solve(lower.square(0, size).transpose(), weights.transpose());
      return weights.toMatrix().values();
    }
  }

  public double[] mean() {
    return solve(root);
  }

  /** L⁻¹ φ(x) for each row of {@code basis}, as columns. Their dot products are covariances. */
  public Matrix whitened(Matrix basis) {
    return applyInverse(basis.transposed(), false);
  }

  /** Turns columns of independent standard normal numbers into draws of the weights. */
  public Matrix draws(Matrix normals) {
    Matrix draws = applyInverse(normals, true);
    double[] mean = mean();
    Arrays.setAll(draws.values(), i -> draws.values()[i] + mean[i % mean.length]);
    return draws;
  }

  private Matrix applyInverse(Matrix columns, boolean transposed) {
    try (Scratch scratch = new Scratch()) {
      Panel lower = scratch.copyOfLower(root.lower()).square(0, root.size() - 1);
      Panel result = scratch.copyOf(columns);
      Dense.SERIAL.solve(transposed ? lower.transpose() : lower, result);
      return result.toMatrix();
    }
  }

  /** The trace of the posterior covariance times U'U. */
  private double priorShare(WeightPrior prior) {
    int rows = prior.rows().rows();
    int size = root.size() - 1;
    double[] values =
        whitened(new Matrix(rows, size, Arrays.copyOf(prior.rows().values(), rows * size)))
            .values();
    return Vectors.dot(values, 0, values, 0, values.length);
  }

  /** The sum of squares that the weights leave of the last column. */
  private static double misfit(Matrix rows, double[] weights) {
    double[] left = rows.column(weights.length);
    for (int j = 0; j < weights.length; j++) {
      Vectors.addScaled(-weights[j], rows.values(), j * left.length, left, 0, left.length);
    }
    return Vectors.dot(left, 0, left, 0, left.length);
  }
}
