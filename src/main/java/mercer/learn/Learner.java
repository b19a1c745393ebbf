package mercer.learn;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import mercer.data.MeanFunction;
import mercer.data.Observations;
import mercer.kernel.Kernel;
import mercer.kernel.PreparedInputs;
import mercer.linalg.Jitter;
import mercer.linalg.Scratch;
import mercer.linalg.Vectors;

/**
 * Chooses a kernel and its hyperparameters by maximum posterior density. All candidates go through
 * every {@link Stage}, since small blocks can rank them wrongly; in the last they race, and the
 * winner is refined.
 *
 * @param rows in random order, so that a prefix is a sample
 */
public record Learner(
    Observations rows, Likelihood likelihood, Settings settings, Backend backend) {
  /**
   * Noise never falls below this part of the kernel's variance, where round-off would take over.
   */
  private static final double NOISE_FLOOR = Jitter.SMALLEST;

  /** The gap in log evidence per row that larger blocks can close. */
  private static final double CLOSE_RACE = 0.03;

  /** Makes the objective of one block. */
  public interface Likelihood {
    BlockObjective of(Observations block, MeanFunction mean, double noiseFloor);
  }

  /**
   * The user's params.
   *
   * @param learnsVariances whether the kernel's variances are learned, like its other parameters
   * @param warm whether the kernel's values and the noise are an earlier optimum, which the last
   *     stage only refines
   */
  public record Settings(
      MeanFunction mean,
      Noise noise,
      int maxIter,
      double tolerance,
      boolean learnsVariances,
      boolean warm) {

    public Settings(
        MeanFunction mean, Noise noise, int maxIter, double tolerance, boolean learnsVariances) {
      this(mean, noise, maxIter, tolerance, learnsVariances, false);
    }

    /** The same for a warm start at this noise. */
    public Settings resuming(Noise from) {
      return new Settings(mean, from, maxIter, tolerance, learnsVariances, true);
    }
  }

  /** The outcome. */
  public record Learned(Hyperparameters hyperparameters, LearningReport report)
      implements Serializable {}

  /** The terms of an objective, and the rows whose likelihood they are. */
  public record Terms(List<BlockObjective> blocks, int rows) {}

  /** Draws terms from all rows. */
  public interface Whole {
    /** Terms in the space of the best kernel so far; several times as many if {@code many}. */
    Terms terms(Kernel leader, boolean many);
  }

  /** The last stage, which may call on the reserves. */
  private interface Finish {
    Learned run(List<Stage> stages, List<Contender> field, Supplier<List<SearchSpace>> reserves);
  }

  /** Loads the BLAS and the optimiser, which the first fit would otherwise wait for. */
  public static void loadLibraries() {
    try (Scratch scratch = new Scratch()) {
      scratch.panel(1, 1);
    }
    var unused = new Curvature(new double[0]);
  }

  /** Learns; with nothing to learn, returns the first candidate as it is. */
  public Learned learn(Candidates candidates) {
    return search(candidates, this::finish);
  }

  /** The same where the rows are a sample, and the last stages are on terms from all rows. */
  public Learned learn(Candidates candidates, Whole whole) {
    return search(candidates, (stages, field, reserves) -> finish(whole, stages, field, reserves));
  }

  private Learned search(Candidates candidates, Finish finish) {
    LabelScale scale = LabelScale.of(rows, settings.mean());
    List<SearchSpace> spaces =
        settings.maxIter() == 0 ? List.of() : spaces(candidates.kernels(), scale);
    if (spaces.isEmpty() || spaces.get(0).size() == 0) {
      return new Learned(
          new Hyperparameters(
              candidates.kernels().get(0), SearchSpace.startingNoise(settings.noise(), scale)),
          new LearningReport(StopReason.NOTHING_TO_LEARN, 0, 0, 0));
    }
    List<Contender> field = new ArrayList<>();
    spaces.forEach(space -> field.add(new Contender(space, settings.maxIter())));
    List<Stage> stages =
        Stage.plan(rows.rows(), (int) settings.mean().terms(rows.inputs().schema()));
    for (int index = 0; !settings.warm() && index < stages.size() - 1; index++) {
      try (Round round = round(stages, index, terms(stages.get(index), leader(field)), false)) {
        round.explore(field, index == 0);
        // Weak signal is expected to look like noise in a sample, so that stage is spared.
        if (stages.get(index).kind() == Stage.Kind.SMALL_BLOCKS) {
          round.doubt(field);
        }
      }
    }
    // A rough kernel can explain any noise away, so the smooth ones have to agree.
    return finish.run(
        stages,
        field,
        () ->
            spaces(
                field.stream().allMatch(Contender::isNoiseFree)
                    ? candidates.ifNoiseFree()
                    : List.of(),
                scale));
  }

  private Learned finish(
      List<Stage> stages, List<Contender> field, Supplier<List<SearchSpace>> reserves) {
    int last = stages.size() - 1;
    Stage stage = stages.get(last);
    boolean exact = stage.kind() == Stage.Kind.EXACT;
    // The optimum of blocks is only near the true one, so there is no use in pinning it down.
    try (Round round = round(stages, last, terms(stage, leader(field)), exact)) {
      if (field.size() == 1) {
        round.loosen(field.get(0));
      }
      // Every optimum needs one search for a better one among nearby rows, where it is cheapest.
      if (stages.size() < 3 && !settings.warm()) {
        round.explore(field, last == 0);
      } else {
        round.race(field);
      }
      round.tie(field, rows, settings.mean());
      Contender winner =
          round.refine(exact ? field.get(0) : judge(field, stage.enlarged()), reserves.get());
      if (exact && !settings.warm()) {
        round.doubt(List.of(winner));
      }
      return new Learned(withFloor(winner.hyperparameters()), round.report(winner));
    }
  }

  /** Long lengths rest on few rows, so the winner is taken all the way to its optimum. */
  private Learned finish(
      Whole whole,
      List<Stage> stages,
      List<Contender> field,
      Supplier<List<SearchSpace>> reserves) {
    int last = stages.size() - 1;
    Contender winner;
    try (Round round = round(stages, last, whole.terms(leader(field), false), false)) {
      round.race(field);
      round.tie(field, rows, settings.mean());
      winner = round.refine(field.get(0), reserves.get());
    }
    try (Round round =
        round(stages, last, whole.terms(winner.hyperparameters().kernel(), true), true)) {
      round.race(new ArrayList<>(List.of(winner)));
      round.refine(winner, List.of());
      return new Learned(withFloor(winner.hyperparameters()), round.report(winner));
    }
  }

  private static Kernel leader(List<Contender> field) {
    return field.get(0).hyperparameters().kernel();
  }

  /**
   * Decides a close race on larger blocks. The rows of a block have fewer neighbours than they will
   * in the fit, which flatters the smoothest kernel.
   */
  private Contender judge(List<Contender> field, Stage stage) {
    Contender leader = field.get(0);
    List<Contender> finalists =
        field.stream().filter(contender -> contender.loss() < leader.loss() + CLOSE_RACE).toList();
    if (finalists.size() < 2) {
      return leader;
    }
    backend.report("learning: comparing the best kernels on larger blocks");
    List<BlockObjective> parts = terms(stage, leader(field)).blocks();
    double[][] values = new double[finalists.size()][parts.size()];
    backend
        .workers()
        .forEach(
            finalists.size() * parts.size(),
            task -> {
              int finalist = task / parts.size();
              int part = task % parts.size();
              values[finalist][part] =
                  parts
                      .get(part)
                      .value(finalists.get(finalist).hyperparameters(), backend.workers());
            });
    return Collections.max(
        finalists,
        Comparator.comparingDouble(finalist -> Vectors.mean(values[finalists.indexOf(finalist)])));
  }

  private List<SearchSpace> spaces(List<Kernel> kernels, LabelScale scale) {
    return kernels.stream().map(kernel -> new SearchSpace(kernel, rows, scale, settings)).toList();
  }

  private Round round(List<Stage> stages, int index, Terms terms, boolean precise) {
    String status =
        "learning, stage %d of %d, on %d rows: evaluation "
            .formatted(index + 1, stages.size(), terms.rows());
    boolean large = stages.get(index).kind() == Stage.Kind.LARGE_BLOCKS;
    Objective objective =
        large ? backend.spread(terms.blocks()) : Objective.local(terms.blocks(), backend.workers());
    return new Round(
        objective, terms, settings.tolerance(), precise, done -> backend.report(status + done));
  }

  private Terms terms(Stage stage, Kernel leader) {
    List<int[]> blocks = stage.blocks(rows.inputs(), leader);
    return new Terms(
        blocks.stream()
            .map(block -> likelihood.of(rows.select(block), settings.mean(), NOISE_FLOOR))
            .toList(),
        blocks.stream().mapToInt(block -> block.length).sum());
  }

  /** Learned noise keeps the floor that it was learned with; fixed noise stays as it was given. */
  private Hyperparameters withFloor(Hyperparameters learned) {
    if (!settings.noise().learned()) {
      return learned;
    }
    double variance = Vectors.mean(new PreparedInputs(learned.kernel(), rows.inputs()).diagonal());
    return new Hyperparameters(
        learned.kernel(), learned.noiseVariance() + NOISE_FLOOR * variance * rows.weights().mean());
  }
}
