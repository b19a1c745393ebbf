package mercer.approx;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import mercer.approx.Choice.Method;
import mercer.data.Schema;
import mercer.kernel.Kernel;
import mercer.learn.Backend;
import mercer.learn.Candidates;
import mercer.learn.Hyperparameters;
import mercer.learn.Learner;

/**
 * One approximate fit: learning at every distance, then the choice of a method on held-out rows.
 */
public final class Approximator {
  /** The rows of the sample that the driver works with, and the memory that they may take. */
  private static final int SAMPLE_ROWS = 200_000;

  private static final long SAMPLE_BYTES = 32L << 20;

  private final Shards shards;
  private final Request request;
  private final Learner.Settings settings;
  private final Backend backend;
  private final long rows;

  private final Ranked sample;
  private final Schema schema;
  private final ScaleLearner learner;

  /** Draws the sample. Cells will be of about {@code cellBytes}. */
  public Approximator(
      Shards shards,
      Schema schema,
      Request request,
      Learner.Settings settings,
      long cellBytes,
      Backend backend) {
    this.shards = shards;
    this.request = request;
    this.settings = settings;

    this.backend = backend;
    rows = shards.census().rows();
    sample = shards.sample((double) sampleRows(shards.census(), request) / rows).sorted();
    this.schema = schema;
    learner = new ScaleLearner(shards, sample, settings, cellBytes, backend);
  }

  /** The most rows that the driver prepares for the kernel at once. */
  public static int preparedRows(Census census, Request request) {
    return (int)
        Math.min(
            census.rows(),
            Math.min(sampleRows(census, request), InducingFit.poolRows(request.inducingPoints())));
  }

  private static int sampleRows(Census census, Request request) {
    int least = Math.max(ScaleLearner.EXACT_ROWS, 3 * request.largestSize());
    return Math.max(least, Math.min(SAMPLE_ROWS, census.rowsIn(SAMPLE_BYTES)));
  }

  /** Fits with a kernel expression, or {@code auto}. */
  public ApproximateFit fit(String kernel, long seed) {
    ApproximateFit fit = null;
    try {
      fit = choose(learn(kernel, seed));
      return fit;
    } finally {
      if (fit == null || fit.posterior().choice().method() != Method.NEIGHBORS) {
        learner.release();
      }
    }
  }

  private Learner.Learned learn(String kernel, long seed) {
    Kernel plain = Candidates.plain(kernel, sample.rows().inputs(), "rbf");
    if (!request.methods().contains(Method.INDUCING) && Metric.of(plain, schema).isEmpty()) {
      throw new IllegalArgumentException(
          "solver=neighbors needs a kernel with lengths on numbers or categories, and no other inputs, to tell which rows are near; "
              + plain.expression()
              + " is not one, so set solver to inducing or auto");
    }
    // An approximation as large as the data is the exact fit, so it learns as that does.
    return rows <= Math.max(ScaleLearner.EXACT_ROWS, request.largestSize())
        ? ScaleLearner.learn(sample.rows().shuffled(seed), kernel, settings, seed, backend)
        : learner.learn(kernel);
  }

  private ApproximateFit choose(Learner.Learned learned) {
    Hyperparameters at = learned.hyperparameters();
    Metric metric = Metric.of(at.kernel(), schema).orElse(null);
    List<Method> methods =
        Stream.of(Method.values())
            .filter(request.methods()::contains)
            .filter(method -> method == Method.INDUCING || metric != null)
            .toList();
    Method first = methods.get(0);
    int size = request.size(first);
    if (rows <= Math.max(NeighbourFit.MAX_CHOSEN, size)
        || (request.methods().size() == 1 && size > 0)) {
      return result(learned, plain(first, size > 0 ? size : (int) rows, at), List.of());
    }
    Judge judge =
        new Judge(
            new HeldOut(sample, metric), at.noiseVariance(), !settings.noise().learned(), backend);
    Optional<Finalist> neighbours =
        first == Method.NEIGHBORS
            ? Optional.of(neighbours(at).best(size, judge))
            : Optional.empty();
    Optional<Finalist> inducing = Optional.empty();
    double rival = neighbours.map(Finalist::loss).orElse(Double.POSITIVE_INFINITY);
    if (methods.contains(Method.INDUCING)) {
      try (InducingFit fit = inducing(at, request.inducingPoints())) {
        // Inducing points win a near tie: their model is small and scores faster.
        inducing =
            fit.best(judge, rival).filter(found -> !(found.loss() > rival + Judge.WORTHWHILE));
      }
    }
    return result(learned, inducing.or(() -> neighbours).orElseThrow(), judge.trials());
  }

  private Finalist plain(Method method, int size, Hyperparameters at) {
    if (method == Method.NEIGHBORS) {
      return neighbours(at).plain(size);
    }
    try (InducingFit fit = inducing(at, size)) {
      return fit.plain(size);
    }
  }

  private NeighbourFit neighbours(Hyperparameters at) {
    return new NeighbourFit(
        learner.index(at.kernel()),
        sample,
        at,
        settings.mean(),
        request.neighbours(),
        backend.workers());
  }

  private InducingFit inducing(Hyperparameters at, int size) {
    return new InducingFit(shards, sample, at, settings.mean(), size, backend);
  }

  private ApproximateFit result(Learner.Learned learned, Finalist winner, List<Trial> trials) {
    Trial trial = winner.trial();
    return new ApproximateFit(
        rows,
        schema,
        learned,
        winner.jitter(),
        winner.evidence().getAsDouble(),
        winner.posterior(),
        trial == null ? Calibration.NONE : trial.calibration(),
        trials);
  }
}
