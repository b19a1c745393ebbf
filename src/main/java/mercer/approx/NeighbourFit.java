package mercer.approx;

import java.util.function.DoubleSupplier;
import mercer.data.MeanFunction;
import mercer.data.Observations;
import mercer.exact.ExactFit;
import mercer.exact.ExactSolver;
import mercer.exact.Posterior;
import mercer.learn.Hyperparameters;
import mercer.linalg.Workers;

/** Fits the neighbour method at given hyperparameters. */
final class NeighbourFit {
  /** A query costs the cube of its neighbours, so more than this must be asked for. */
  static final int MAX_CHOSEN = 400;

  private static final int LEAST_CHOSEN = 50;

  /**
   * Far neighbours also serve gaps wider than the held-out holes, so they win unless they lose by
   * this many nats.
   */
  private static final double FAR_MARGIN = 0.01;

  /** The trend is that of an exact fit of this many rows, or of more if the neighbours are. */
  private static final int TREND_ROWS = 2000;

  private final Index index;
  private final ExactFit trend;
  private final DoubleSupplier evidence;
  private final Workers workers;

  NeighbourFit(
      Index index,
      Ranked sample,
      Hyperparameters at,
      MeanFunction mean,
      int neighbours,
      Workers workers) {
    this.index = index;
    this.workers = workers;
    int terms = (int) mean.terms(sample.rows().inputs().schema());
    Observations few =
        sample.firstAndRare(Math.max(Math.max(TREND_ROWS, 3 * terms), neighbours)).rows();
    trend = ExactSolver.local(few.rows(), workers).solve(few, at, mean).fit();
    evidence =
        few.rows() == index.rows(0)
            ? trend::evidence
            : () -> new Vecchia(index, sample, mean, true, workers).evidence(at, workers);
  }

  /** With this many of the nearest rows. */
  Finalist plain(int neighbours) {
    return new Finalist(posterior(neighbours, false), trend.jitter(), evidence, null);
  }

  /**
   * Chooses between near and far neighbours. Unless their number is given, it is then halved for as
   * long as the held-out predictions stay the same, which tells more than their noisy errors do.
   */
  Finalist best(int neighbours, Judge judge) {
    int size = neighbours > 0 ? neighbours : MAX_CHOSEN;
    Attempt near = attempt(size, false, judge);
    Attempt far = index.levels() > 1 ? attempt(size, true, judge) : near;
    Attempt largest = far.trial.loss() < near.trial.loss() + FAR_MARGIN ? far : near;
    Attempt best = largest;
    for (size /= 2; neighbours == 0 && size >= LEAST_CHOSEN; size /= 2) {
      Attempt smaller = attempt(size, largest.posterior.choice().far(), judge);
      if (!judge.agree(smaller.scores, largest.scores, trend.jitter())) {
        break;
      }
      best = smaller;
    }
    return new Finalist(best.posterior, trend.jitter(), evidence, best.trial);
  }

  private record Attempt(NeighbourPosterior posterior, Posterior.Scores scores, Trial trial) {}

  private Attempt attempt(int neighbours, boolean far, Judge judge) {
    NeighbourPosterior posterior = posterior(neighbours, far);
    judge.announce(posterior.choice());
    Posterior.Scores scores = judge.heldOut().score(posterior, workers);
    return new Attempt(
        posterior, scores, judge.judge(posterior.choice(), index.rows(0), trend.jitter(), scores));
  }

  private NeighbourPosterior posterior(int neighbours, boolean far) {
    return NeighbourPosterior.of(
        trend,
        index,
        new Choice(Choice.Method.NEIGHBORS, (int) Math.min(neighbours, index.rows(0)), far));
  }
}
