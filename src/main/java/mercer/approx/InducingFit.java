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
    InducingSums.Design design = design(wanted > 0 ? wanted : FIRST_TRIED);
    Split sums = sums(design, judge.heldOut(), share);
    Trial best =
        attempt(
            design,
            sums,
            wanted > 0 ? design.points().size() : Math.min(FIRST_TRIED / 2, design.points().size()),
            judge);
    Trial last = best;
    for (int size = FIRST_TRIED;
        wanted == 0 && size <= MAX_CHOSEN && last.choice().size() == size / 2;
        size *= 2) {
      if (size > FIRST_TRIED) {
        design = design(size);
        sums = sums(design, judge.heldOut(), share);
      }
      Trial larger = attempt(design, sums, design.points().size(), judge);
      double hope =
          Math.max(LEAST_HOPE, 1.5 * (last.loss() - larger.loss()))
              * Math.log((double) MAX_CHOSEN / size)
              / Math.log(2);
      last = larger;
      best = larger.loss() < best.loss() - Judge.WORTHWHILE ? larger : best;
      boolean complete =
          sums.kept.unexplained(design.points().size()) / sums.kept.rows() < Judge.WORTHWHILE;
      if (complete || best.loss() - hope > rival + slack(size, sums)) {
        break;
      }
    }
    int size = best.choice().size();
    if (best.loss() > rival + slack(size, sums)) {
      return Optional.empty();
    }
    if (share < 1) {
      design = design(size);
      sums = sums(design, judge.heldOut(), 1);
      best = attempt(design, sums, size, judge);
    }
    return Optional.of(finalist(design, sums.kept.plus(sums.hidden), size, best));
  }

  @Override
  public void close() {
    pivots.close();
  }

  /** What the rows that were left out could still gain: a weight costs half a nat to estimate. */
  private static double slack(int size, Split sums) {
    return CHANCE + (double) size / sums.kept.rows();
  }

  private InducingSums.Design design(int size) {
    backend.report("choosing " + size + " inducing points");
    InducingPoints points = pivots.first(size);
    backend.report("summing the rows for " + points.size() + " inducing points");
    return new InducingSums.Design(points, basis, at.noiseVariance(), jitter, offset);
  }

  private Split sums(InducingSums.Design design, HeldOut heldOut, double share) {
    return shards.sum(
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
  }

  private Trial attempt(InducingSums.Design design, Split sums, int size, Judge judge) {
    InducingPosterior posterior =
        InducingPosterior.solve(design, sums.kept, size, backend.workers()).posterior();
    return judge.judge(
        posterior.choice(),
        sums.kept.rows() + sums.hidden.rows(),
        jitter,
        posterior.score(judge.heldOut().rows().inputs(), true, backend.workers()));
  }

  private Finalist finalist(
      InducingSums.Design design, InducingSums sums, int size, @Nullable Trial trial) {
    InducingPosterior.Solution solution =
        InducingPosterior.solve(design, sums, size, backend.workers());
    return new Finalist(solution.posterior(), jitter, solution.bound(), trial);
  }
}
