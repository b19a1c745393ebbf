package mercer.learn;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;

/** One candidate kernel, and the best hyperparameters found for it so far. */
final class Contender {
  /** With more of the labels' variance called noise than this, signal may be hiding in it. */
  private static final double SUSPECT_NOISE_SHARE = 0.3;

  /** Per row, so that a handful of rows is never flattened for lack of evidence. */
  private static final double MAX_MARGIN = 0.03;

  /** Within this many margins, a descent from the noisy start may get within one. */
  private static final double NEAR = 10;

  private static final double NOISE_FREE_SHARE = 1e-4;

  private final int maxIter;
  private SearchSpace space;
  private Function<double[], Evaluation> loss;
  private Descent.Result result;

  Contender(SearchSpace space, int maxIter) {
    this(space, maxIter, space.start());
  }

  private Contender(SearchSpace space, int maxIter, double[] start) {
    this.space = space;
    this.maxIter = maxIter;
    loss = x -> new Evaluation(Double.POSITIVE_INFINITY, new double[x.length]);
    result = afresh(point(start));
  }

  /** A contender in another space that starts where this one is. */
  Contender successor(SearchSpace other) {
    return in(other, other.borrow(space, result.best().x));
  }

  /** A contender in another space that starts at this point of it. */
  Contender in(SearchSpace other, double[] start) {
    return new Contender(other, maxIter, start);
  }

  SearchSpace space() {
    return space;
  }

  /** The logarithms of its parameters, by {@link Axis#index}. */
  double[] logs() {
    return Arrays.stream(space.values(result.best().x)).map(Math::log).toArray();
  }

  Hyperparameters hyperparameters() {
    return space.at(result.best().x);
  }

  /** The loss in the current stage. */
  double loss() {
    return result.best().loss;
  }

  boolean isNoiseFree() {
    return space.noiseShare(result.best().x) < NOISE_FREE_SHARE;
  }

  LearningReport report(int rows, int blocks) {
    return new LearningReport(result.reason(), result.iterations(), rows, blocks);
  }

  /** Enters a stage of this many rows, with the point and the curvature of the last one. */
  void enter(Function<Hyperparameters, Evaluation> likelihood, int rows) {
    loss = x -> space.loss(x, likelihood.apply(space.at(x)), rows);
    result = Descent.Result.at(point(result.best().x), result.curvature());
    if (!Double.isFinite(loss())) {
      // Values that suited fewer rows can make the covariance of more rows singular.
      result = afresh(point(space.start()));
    }
  }

  /** Takes {@link SearchSpace#loosened} priors; {@link #enter} or {@link #rescore} must follow. */
  void loosen() {
    space = space.loosened();
  }

  /** Computes the loss again, and keeps all else. */
  void rescore() {
    result =
        new Descent.Result(
            point(result.best().x), result.curvature(), result.reason(), result.iterations());
  }

  /** Moves to this point if it is better, without a descent. */
  void consider(double[] x) {
    Descent.Point other = point(x);
    if (other.loss < loss()) {
      result = afresh(other);
    }
  }

  /** Descends, but gives up once the loss plainly will not get below {@code rival}. */
  void descend(double tolerance, double rival) {
    result = Descent.resume(loss, result, maxIter, tolerance, rival);
  }

  /**
   * Looks for a better optimum. The likelihood is flat where a kernel too smooth for the data calls
   * them all noise, so no gradient leads out: shorter lengths with little noise have to be tried.
   *
   * @param thorough whether to descend from the best such start even if it looks worse at first
   */
  void escape(double tolerance, boolean thorough) {
    restart(new Starts(space).shortened(), tolerance, thorough || isMostlyNoise());
    if (isMostlyNoise()) {
      restart(new Starts(space).ofSingleInputs(), tolerance, true);
    }
  }

  /**
   * Settles for plain noise unless the kernel gains a nat for each hyperparameter, as Akaike's
   * criterion asks. Lengths below the spacing of the rows fit noise just as well, but call it
   * signal.
   */
  void preferNoise(double tolerance, int rows) {
    double margin = Math.min(MAX_MARGIN, (double) space.size() / rows);
    Descent.Point start = point(new Starts(space).noisy());
    if (start.loss < loss() + NEAR * margin) {
      Descent.Result noise =
          Descent.resume(loss, afresh(start), maxIter, tolerance, Double.POSITIVE_INFINITY);
      if (noise.best().loss < loss() + margin) {
        result = noise;
      }
    }
  }

  /** Tries the leader's values: it may have found a better optimum. */
  void follow(Contender leader, double tolerance) {
    restart(List.of(space.borrow(leader.space, leader.result.best().x)), tolerance, false);
  }

  private boolean isMostlyNoise() {
    return space.noiseShare(result.best().x) > SUSPECT_NOISE_SHARE;
  }

  private void restart(List<double[]> starts, double tolerance, boolean evenIfWorse) {
    starts.stream()
        .map(this::point)
        .min(Comparator.comparingDouble(start -> start.loss))
        .filter(start -> evenIfWorse || start.loss < loss())
        .map(this::afresh)
        .map(start -> Descent.resume(loss, start, maxIter, tolerance, loss()))
        // The same optimum found twice must not be chosen by round-off.
        .filter(other -> other.best().loss < loss() - tolerance)
        .ifPresent(better -> result = better);
  }

  private Descent.Result afresh(Descent.Point start) {
    return Descent.Result.at(start, new Curvature(space.valley()));
  }

  private Descent.Point point(double[] x) {
    return new Descent.Point(x, loss.apply(x));
  }
}
