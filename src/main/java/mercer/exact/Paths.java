package mercer.exact;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Random;
import mercer.data.Hashes;
import mercer.data.Inputs;
import mercer.data.Observations;
import mercer.kernel.RandomFeatures;
import mercer.linalg.Factor;
import mercer.linalg.Matrix;
import mercer.linalg.Vectors;
import mercer.linalg.Workers;
import org.jspecify.annotations.Nullable;

/**
 * Whole random functions, which give the same value at a row in any batch.
 *
 * @param update what turns the prior's draws into the posterior's; none for the prior
 */
public record Paths(RandomFeatures prior, @Nullable Posterior update) implements Serializable {
  /**
   * Matheron's rule: a draw from the prior, plus the posterior mean of the labels less that draw's
   * own noisy observations.
   */
  public static Paths posterior(
      ExactFit fit, Factor factor, long seed, int draws, Workers workers) {
    Observations rows = fit.rows();
    RandomFeatures prior = new RandomFeatures(fit.hyperparameters().kernel(), seed, draws);
    Matrix gaps = prior.at(rows.inputs(), workers);
    double[] noise = rows.noise(fit.hyperparameters().noiseVariance());
    for (int draw = 0; draw < draws; draw++) {
      Random random = new Random(Hashes.of(seed, draw));
      for (int row = 0; row < noise.length; row++) {
        double observed =
            gaps.get(row, draw) + Math.sqrt(noise[row] + fit.jitter()) * random.nextGaussian();
        gaps.set(row, draw, rows.targets().get(row, 0) - observed);
      }
    }
    Observations shifted = rows.withTargets(gaps);
    return new Paths(
        prior,
        ExactSolver.condition(
                shifted, fit.hyperparameters(), fit.basis(), fit.jitter(), factor, workers)
            .posterior());
  }

  /** A row for each row of the batch, and a column for each draw. */
  public Matrix at(Inputs batch, Workers workers) {
    Matrix values = prior.at(batch, workers);
    if (!Arrays.stream(values.values()).allMatch(Double::isFinite)) {
      throw new IllegalArgumentException(
          "The kernel "
              + prior.kernel().expression()
              + " overflows on these rows; rescale the inputs");
    }
    if (update != null) {
      double[] updates = update.score(batch, null, workers).means().values();
      Vectors.addScaled(1, updates, values.values(), 0, updates.length);
    }
    return values;
  }
}
