package mercer.approx;

import java.io.Serializable;
import java.util.List;
import mercer.data.Inputs;
import mercer.data.Schema;
import mercer.exact.Posterior;
import mercer.learn.Learner;
import mercer.linalg.Vectors;
import mercer.linalg.Workers;

/**
 * All that defines an approximate fit.
 *
 * @param evidence an estimate of the log likelihood for neighbours, and a lower bound for inducing
 *     points
 * @param trials what was tried on held-out rows, in order
 */
public record ApproximateFit(
    long rows,
    Schema inputs,
    Learner.Learned learned,
    double jitter,
    double evidence,
    Approximation posterior,
    Calibration calibration,
    List<Trial> trials)
    implements Serializable {
  /** Means, and calibrated latent variances. */
  public Posterior.Scores score(Inputs queries, boolean withVariance, Workers workers) {
    Posterior.Scores scores = posterior.score(queries, withVariance, workers);
    double[] variances = scores.latentVariances().values();
    Vectors.scale(calibration.latent(), variances, 0, variances.length);
    return scores;
  }

  /** What a new observation adds to the latent variance. */
  public double noise() {
    return calibration.noise() * learned.hyperparameters().noiseVariance() + jitter;
  }
}
