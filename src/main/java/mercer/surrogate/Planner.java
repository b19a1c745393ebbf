package mercer.surrogate;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import mercer.data.Indices;
import mercer.data.Inputs;
import mercer.exact.Posterior;
import mercer.linalg.Matrix;

/**
 * Chooses runs one after the other, each with the earlier ones pending. None repeats a run that is
 * done, pending or chosen.
 */
public final class Planner {

  private static final int POOL_POINTS = 2048;

  /** A run within this part of every axis of a pending one counts as the same. */
  private static final double APART = 1e-3;

  private final List<Belief> beliefs;
  private final Inputs done;
  private final List<double[]> doneMeans;
  private final Set<Long> taken = new HashSet<>();
  private final List<Inputs> pending = new ArrayList<>();
  private Acquisition acquisition;

  /** With a belief for the objective and then for each limit, and the runs that they know of. */
  public Planner(List<Belief> beliefs, Acquisition acquisition, Inputs done) {
    this.beliefs = beliefs;
    this.done = done;
    doneMeans = beliefs.stream().map(belief -> belief.means(done)).toList();
    this.acquisition = acquisition.knowing(doneMeans);
    LongStream.of(done.digests()).forEach(taken::add);
  }

  public Acquisition acquisition() {
    return acquisition;
  }

  /** Adds pending runs. */
  public void await(Inputs runs) {
    pending.add(runs);
    LongStream.of(runs.digests()).forEach(taken::add);
    acquisition = acquisition.knowing(beliefs.stream().map(belief -> belief.means(runs)).toList());
    beliefs.forEach(belief -> belief.await(runs));
  }

  /** The indices of the chosen candidates, in order. */
  public int[] among(Inputs candidates, int runs) {
    Supplier<double[]> offers = watch(candidates);
    int[] chosen = new int[runs];
    for (int run = 0; run < runs; run++) {
      chosen[run] = best(offers.get(), run);
      if (run + 1 < runs) {
        await(candidates.select(new int[] {chosen[run]}));
      }
    }
    return chosen;
  }

  /**
   * Runs anywhere in a space: the best of many even points, and the best run so far, are each
   * refined.
   */
  public Inputs within(Space space, int runs, long seed) {
    Matrix pool = QuasiRandom.points(0, POOL_POINTS, space.size(), seed);
    Inputs points = space.at(pool);
    Supplier<double[]> offers = watch(points);
    int leader =
        Indices.descending(
            IntStream.range(0, done.rows())
                .mapToDouble(run -> acquisition.merit(doneMeans, run))
                .toArray())[0];
    Matrix incumbent = space.places(done.select(new int[] {leader}));
    List<Inputs> chosen = new ArrayList<>();
    for (int run = 0; run < runs; run++) {
      Matrix avoided =
          pending.isEmpty() ? new Matrix(0, space.size()) : space.places(Inputs.concat(pending));
      Function<Matrix, double[]> worth =
          places -> {
            Inputs rows = space.at(places);
            return apart(
                worth(rows, beliefs.stream().map(belief -> belief.scores(rows)).toList()),
                space.places(rows),
                avoided);
          };
      int[] order = Indices.descending(apart(offers.get(), space.places(points), avoided));
      int starts = Math.max(2, Math.min(8, 128 / space.size()));
      LocalSearch search =
          new LocalSearch(
              space,
              worth,
              Matrix.stack(List.of(pool.selectRows(Arrays.copyOf(order, starts)), incumbent)));
      search.climb();
      chosen.add(space.at(search.place(best(search.values(), run))));
      if (run + 1 < runs) {
        await(chosen.get(run));
      }
    }
    return Inputs.concat(chosen);
  }

  /** Gives the worth of these rows as it is at the time. */
  private Supplier<double[]> watch(Inputs rows) {
    List<Belief.Watch> watches = beliefs.stream().map(belief -> belief.watch(rows)).toList();
    return () -> worth(rows, watches.stream().map(Belief.Watch::scores).toList());
  }

  /** Negative infinity for just those rows that are taken. */
  private double[] worth(Inputs rows, List<Posterior.Scores> outputs) {
    double[] worth = acquisition.of(outputs);
    long[] digests = rows.digests();
    Arrays.setAll(
        worth,
        row ->
            taken.contains(digests[row])
                ? Double.NEGATIVE_INFINITY
                : worth[row] > -Double.MAX_VALUE ? worth[row] : -Double.MAX_VALUE);
    return worth;
  }

  private static double[] apart(double[] worth, Matrix places, Matrix avoided) {
    for (int row = 0; row < worth.length; row++) {
      for (int other = 0; other < avoided.rows(); other++) {
        int near = 0;
        while (near < places.columns()
            && Math.abs(places.get(row, near) - avoided.get(other, near)) < APART) {
          near++;
        }
        worth[row] = near == places.columns() ? Double.NEGATIVE_INFINITY : worth[row];
      }
    }
    return worth;
  }

  private static int best(double[] worth, int found) {
    int best = Indices.descending(worth)[0];
    if (worth[best] == Double.NEGATIVE_INFINITY) {
      throw new IllegalArgumentException(
          "There are only "
              + found
              + " distinct runs to choose from that are neither done nor pending; ask for fewer, or offer more");
    }
    return best;
  }
}
