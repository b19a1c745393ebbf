package mercer.learn;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.IntConsumer;
import mercer.data.MeanFunction;
import mercer.data.Observations;

/**
 * The contest of candidate kernels on one stage's objective. A field is left sorted, best first.
 */
final class Round implements AutoCloseable {
  /** How much coarser than {@code tol} the search is until a winner is known. */
  private static final double COARSE = 30;

  static final double NO_RIVAL = Double.POSITIVE_INFINITY;

  private final Objective objective;
  private final int rows;
  private final int blocks;
  private final boolean mayLoosen;
  private final double fine;
  private final double coarse;
  private final IntConsumer progress;
  private int evaluations;

  Round(
      Objective objective,
      Learner.Terms terms,
      double tolerance,
      boolean precise,
      IntConsumer progress) {
    this.objective = objective;
    this.rows = terms.rows();
    this.blocks = terms.blocks().size();
    this.mayLoosen = precise && terms.blocks().stream().allMatch(BlockObjective::isGaussian);
    this.fine = precise ? tolerance : COARSE * tolerance;
    this.coarse = COARSE * tolerance;
    this.progress = progress;
  }

  /** Takes every contender to the best optimum that can be found. */
  void explore(List<Contender> field, boolean thorough) {
    for (Contender contender : field) {
      enter(contender, NO_RIVAL);
      contender.escape(coarse, thorough);
    }
    rank(field);
    field.stream().skip(1).forEach(contender -> contender.follow(field.get(0), coarse));
    rank(field);
  }

  /** Takes each contender only as far as it may still win. */
  void race(List<Contender> field) {
    double best = NO_RIVAL;
    for (Contender contender : field) {
      enter(contender, best);
      best = Math.min(best, contender.loss());
    }
    rank(field);
  }

  /** Ties lengths in the whole field if the leader gains by it. */
  void tie(List<Contender> field, Observations sample, MeanFunction mean) {
    Contender free = field.get(0);
    if (Tying.mayHelp(free.space(), rows)) {
      new Tying(free, this)
          .search(sample.withTargets(LabelScale.detrended(sample, mean)))
          .ifPresent(tied -> imitate(field, tied));
    }
  }

  private void imitate(List<Contender> field, Contender tied) {
    field.set(0, tied);
    for (int place = 1; place < field.size(); place++) {
      Optional<SearchSpace> alike = field.get(place).space().tiedLike(tied.space());
      if (alike.isPresent()) {
        field.set(place, tied.successor(alike.get()));
        enter(field.get(place), NO_RIVAL);
      }
    }
    rank(field);
  }

  /** Makes each of these contenders show that it does better than plain noise. */
  void doubt(List<Contender> contenders) {
    contenders.forEach(contender -> contender.preferNoise(coarse, rows));
  }

  /** Lets the reserves challenge the leader, and converges whichever is best. */
  Contender refine(Contender leader, List<SearchSpace> reserves) {
    Contender winner = leader;
    for (SearchSpace space : reserves) {
      Contender reserve = leader.successor(space.tiedLike(leader.space()).orElse(space));
      // It starts with no curvature, so its first steps say little of where it will end.
      enter(reserve, NO_RIVAL);
      winner = reserve.loss() < winner.loss() - coarse ? reserve : winner;
    }
    if (loosen(winner)) {
      winner.rescore();
    }
    winner.descend(fine, NO_RIVAL);
    return winner;
  }

  /**
   * Widens the priors of a contender that has no rival left, if the rows are ample and its optimum
   * is to be pinned down. The usual priors guard the choice of a kernel, and a fit of few rows.
   *
   * @return whether that changed them
   */
  boolean loosen(Contender winner) {
    boolean changes = mayLoosen && winner.space().isAmple(rows) && !winner.space().isLoose();
    if (changes) {
      winner.loosen();
    }
    return changes;
  }

  LearningReport report(Contender winner) {
    return winner.report(rows, blocks);
  }

  @Override
  public void close() {
    objective.close();
  }

  private void enter(Contender contender, double rival) {
    enter(contender, rival, List.of());
  }

  /** Takes a contender as far as it may beat its rival, from its own point or a better start. */
  void enter(Contender contender, double rival, List<double[]> starts) {
    contender.enter(
        at -> {
          progress.accept(++evaluations);
          return objective.evaluate(at);
        },
        rows);
    starts.forEach(contender::consider);
    contender.descend(coarse, rival);
  }

  private static void rank(List<Contender> field) {
    field.sort(Comparator.comparingDouble(Contender::loss));
  }
}
