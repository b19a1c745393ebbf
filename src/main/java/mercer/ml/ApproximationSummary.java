package mercer.ml;

import java.io.Serializable;
import java.util.List;
import mercer.approx.ApproximateFit;
import mercer.approx.Choice;
import mercer.approx.Trial;

/**
 * The approximation that a fit used, and how it was chosen.
 *
 * @param size the neighbours of each query, or the inducing points
 * @param farNeighbors whether the neighbours also come from ever thinner samples of the rows
 * @param latentScale the factor on latent variances that held-out rows called for
 * @param noiseScale the same on the shared noise
 * @param trials all that was tried on held-out rows, in order
 */
public record ApproximationSummary(
    int size, boolean farNeighbors, double latentScale, double noiseScale, List<Attempt> trials)
    implements Serializable {
  /**
   * How one choice did, with its variances calibrated.
   *
   * @param rows those that it was fitted on, before some were held out
   * @param random on rows that were held out at random
   * @param holes on rows inside contiguous holes
   */
  public record Attempt(
      String solver, int size, boolean farNeighbors, long rows, Score random, Score holes)
      implements Serializable {}

  /**
   * Means over some held-out rows; all 0 if there are none.
   *
   * @param nll the negative log density of the label
   */
  public record Score(int rows, double rmse, double nll, double coverage95)
      implements Serializable {
    private static Score of(Trial.Score score) {
      return new Score(score.rows(), score.rmse(), score.nll(), score.coverage95());
    }
  }

  static ApproximationSummary of(ApproximateFit fit) {
    Choice choice = fit.posterior().choice();
    return new ApproximationSummary(
        choice.size(),
        choice.far(),
        fit.calibration().latent(),
        fit.calibration().noise(),
        fit.trials().stream().map(ApproximationSummary::attempt).toList());
  }

  private static Attempt attempt(Trial trial) {
    Choice choice = trial.choice();
    return new Attempt(
        choice.method().solver(),
        choice.size(),
        choice.far(),
        trial.rows(),
        Score.of(trial.random()),
        Score.of(trial.holes()));
  }
}
