package mercer.approx;

import java.io.Serializable;
import java.util.BitSet;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import mercer.data.MeanBasis;
import mercer.data.MeanFunction;
import mercer.data.Numbers;
import mercer.data.Observations;
import mercer.exact.Posterior;
import mercer.kernel.PreparedInputs;
import mercer.learn.Backend;
import mercer.learn.Hyperparameters;
import mercer.linalg.Jitter;
import mercer.linalg.Vectors;
import org.jspecify.annotations.Nullable;

/** Fits the inducing-point method at given hyperparameters. */
final class InducingFit implements AutoCloseable {
  /** A row costs the square of the points, so more than this must be asked for. */
  private static final int MAX_CHOSEN = 2000;

  private static final int FIRST_TRIED = 500;

  /**
   * Errors fall in steps as the points grow, so after a doubling that gains nothing, the next may
   * still gain this many nats.
   */
  private static final double LEAST_HOPE = 0.05;

  /** What the luck of the held-out rows can make of the difference between two methods. */
  private static final double CHANCE = 0.015;

  private static final int POOL_ROWS = 10_000;

  /** The size is chosen on this many rows, before the one pass over all. */
  private static final int TRIAL_ROWS = 100_000;

  private final Shards shards;
  private final Hyperparameters at;
  private final int wanted;
  private final Backend backend;
  private final Pivots pivots;
  private final MeanBasis basis;
  private final double jitter;
  private final double offset;

  /** Sums without the held-out rows, and over them alone. */
  private record Split(InducingSums kept, InducingSums hidden) implements Serializable {
    Split plus(Split other) {
      return new Split(kept.plus(other.kept), hidden.plus(other.hidden));
    }
  }

  /** The sums for some points, which also serve any first few of them. */
  private record Summed(InducingSums.Design design, Split split) {}

  /** How the first of those points did. */
  private record Attempt(Summed summed, Trial trial) {
    int size() {
      return trial.choice().size();
    }

    double loss() {
      return trial.loss();
    }

    /** What the rows that were left out could still gain: a weight costs half a nat to estimate. */
    double slack() {
      return CHANCE + (double) size() / summed.split.kept.rows();
    }

    /** Whether the points explain the kernel. */
    boolean isComplete() {
      return summed.split.kept.unexplained(size()) / summed.split.kept.rows() < Judge.WORTHWHILE;
    }
  }

  /** For {@code wanted} points, or 0 to choose their number. */
  InducingFit(
      Shards shards,
      Ranked sample,
      Hyperparameters at,
      MeanFunction mean,
      int wanted,
      Backend backend) {
    this.shards = shards;
    this.at = at;
    this.wanted = wanted;
    this.backend = backend;
    Observations pool = sample.firstAndRare(poolRows(wanted)).rows();
    basis = MeanBasis.of(mean, pool.inputs());
    offset = basis.size() == 0 ? 0 : new Numbers(pool.targets().values()).mean();
    // Rows are weighed by the inverse of their noise, so none may be free of it.
    double floor =
        Jitter.SMALLEST * Vectors.mean(new PreparedInputs(at.kernel(), pool.inputs()).diagonal());
    jitter = at.noiseVariance() < floor / 2 ? floor : 0;
    pivots =
        new Pivots(at.kernel(), pool.inputs(), wanted > 0 ? wanted : MAX_CHOSEN, backend.workers());
  }

  /** The rows from which this many points are picked. */
  static int poolRows(int wanted) {
    return Math.max(POOL_ROWS, 3 * wanted);
  }

  /** With this many points, and nothing held out. */
  Finalist plain(int size) {
    InducingSums.Design design = design(size);
    return finalist(
        design,
        shards.sum((part, workers) -> design.sum(part.rows(), workers), InducingSums::plus),
        design.points().size(),
        null);
  }

  /** The best size on all rows, unless it plainly cannot get below the loss of {@code rival}. */
  Optional<Finalist> best(Judge judge, double rival) {
    double share = Math.min(1, (double) TRIAL_ROWS / shards.census().rows());
    Attempt best =
        wanted > 0 ? attempt(sums(wanted, judge, share), wanted, judge) : grow(judge, rival, share);
    if (best.loss() > rival + best.slack()) {
      return Optional.empty();
    }
    if (share < 1) {
      best = attempt(sums(best.size(), judge, 1), best.size(), judge);
    }
    Summed summed = best.summed;
    return Optional.of(
        finalist(
            summed.design, summed.split.kept.plus(summed.split.hidden), best.size(), best.trial));
  }

  /** Doubles the points for as long as more could still help, and win. */
  private Attempt grow(Judge judge, double rival, double share) {
    Summed first = sums(FIRST_TRIED, judge, share);
    Attempt last = attempt(first, FIRST_TRIED / 2, judge);
    Attempt best = last;
    for (int size = FIRST_TRIED; size <= MAX_CHOSEN && last.size() == size / 2; size *= 2) {
      Attempt larger = attempt(size == FIRST_TRIED ? first : sums(size, judge, share), size, judge);
      double doublingsLeft = Math.log((double) MAX_CHOSEN / size) / Math.log(2);
      double hope = Math.max(LEAST_HOPE, 1.5 * (last.loss() - larger.loss())) * doublingsLeft;
      best = larger.loss() < best.loss() - Judge.WORTHWHILE ? larger : best;
      last = larger;
      if (larger.isComplete() || best.loss() - hope > rival + larger.slack()) {
        break;
      }
    }
    return best;
  }

  @Override
  public void close() {
    pivots.close();
  }

  private InducingSums.Design design(int size) {
    backend.report("choosing " + size + " inducing points");
    InducingPoints points = pivots.first(size);
    backend.report("summing the rows for " + points.size() + " inducing points");
    return new InducingSums.Design(points, basis, at.noiseVariance(), jitter, offset);
  }

  private Summed sums(int size, Judge judge, double share) {
    InducingSums.Design design = design(size);
    HeldOut heldOut = judge.heldOut();
    Split split =
        shards.sum(
            (part, workers) -> {
              Ranked rows = part.below(share);
              IntPredicate hides = heldOut.hides(rows);
              BitSet hidden = new BitSet();
              IntStream.range(0, rows.size()).filter(hides).forEach(hidden::set);
              return new Split(
                  design.sum(rows.where(row -> !hidden.get(row)).rows(), workers),
                  design.sum(rows.where(hidden::get).rows(), workers));
            },
            Split::plus);
    return new Summed(design, split);
  }

  /** With this many points, or all if there are fewer. */
  private Attempt attempt(Summed summed, int most, Judge judge) {
    int size = Math.min(most, summed.design.points().size());
    Split sums = summed.split;
    InducingPosterior posterior =
        InducingPosterior.solve(summed.design, sums.kept, size, backend.workers()).posterior();
    Posterior.Scores scores =
        posterior.score(judge.heldOut().rows().inputs(), true, backend.workers());
    return new Attempt(
        summed,
        judge.judge(posterior.choice(), sums.kept.rows() + sums.hidden.rows(), jitter, scores));
  }

  private Finalist finalist(
      InducingSums.Design design, InducingSums sums, int size, @Nullable Trial trial) {
    InducingPosterior.Solution solution =
        InducingPosterior.solve(design, sums, size, backend.workers());
    return new Finalist(solution.posterior(), jitter, solution::bound, trial);
  }
}
