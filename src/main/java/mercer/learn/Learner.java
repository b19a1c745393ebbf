package mercer.learn;

import java.util.ArrayList;
import java.util.List;
import mercer.data.MeanFunction;
import mercer.data.Observations;
import mercer.kernel.Candidates;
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

  /** Makes the objective of one block. */
  public interface Likelihood {
    BlockObjective of(Observations block, MeanFunction mean, double noiseFloor);
  }

  /** The user's params. */
  public record Settings(MeanFunction mean, Noise noise, int maxIter, double tolerance) {}

  /** The outcome. */
  public record Learned(Hyperparameters hyperparameters, LearningReport report) {}

  /** Loads the BLAS and the optimiser, which the first fit would otherwise wait for. */
  public static void loadLibraries() {
    try (Scratch scratch = new Scratch()) {
      scratch.panel(1, 1);
    }
    Descent.Curvature.unknown();
  }

  /** Learns; with nothing to learn, returns the first candidate as it is. */
  public Learned learn(Candidates candidates) {
    List<SearchSpace> spaces = candidates.kernels().stream().map(this::space).toList();
    if (settings.maxIter() == 0 || spaces.get(0).size() == 0) {
      return new Learned(
          spaces.get(0).asWritten(), new LearningReport(StopReason.NOTHING_TO_LEARN, 0, 0, 0));
    }
    List<Contender> field = new ArrayList<>();
    spaces.forEach(space -> field.add(new Contender(space, settings.maxIter())));
    List<Stage> stages =
        Stage.plan(rows.rows(), (int) settings.mean().terms(rows.inputs().schema().size()));
    for (int index = 0; ; index++) {
      boolean last = index == stages.size() - 1;
      try (Round round = round(stages, index, field.get(0))) {
        // Every optimum needs one search for a better one among nearby rows, where it is cheapest.
        if (!last || stages.size() < 3) {
          round.explore(field, index == 0);
        } else {
          round.race(field);
        }
        if (last) {
          Contender winner =
              round.refine(
                  field.get(0), candidates.ifNoiseFree().stream().map(this::space).toList());
          return new Learned(withFloor(winner.hyperparameters()), round.report(winner));
        }
      }
    }
  }

  private SearchSpace space(Kernel kernel) {
    return new SearchSpace(
        kernel, rows.inputs(), LabelScale.of(rows, settings.mean()), settings.noise());
  }

  private Round round(List<Stage> stages, int index, Contender leader) {
    Stage stage = stages.get(index);
    List<int[]> blocks = stage.blocks(rows.inputs(), leader.hyperparameters().kernel());
    int count = blocks.stream().mapToInt(block -> block.length).sum();
    String status =
        "learning, stage %d of %d, on %d rows: evaluation "
            .formatted(index + 1, stages.size(), count);
    return new Round(
        objective(stage, blocks),
        count,
        blocks.size(),
        settings.tolerance(),
        done -> backend.report(status + done));
  }

  private Objective objective(Stage stage, List<int[]> blocks) {
    List<BlockObjective> parts =
        blocks.stream()
            .map(block -> likelihood.of(rows.select(block), settings.mean(), NOISE_FLOOR))
            .toList();
    return stage.kind() == Stage.Kind.LARGE_BLOCKS
        ? backend.spread(parts)
        : Objective.local(parts, backend.workers());
  }

  /** Learned noise keeps the floor that it was learned with; fixed noise stays as it was given. */
  private Hyperparameters withFloor(Hyperparameters learned) {
    if (!settings.noise().learned()) {
      return learned;
    }
    double variance = Vectors.mean(new PreparedInputs(learned.kernel(), rows.inputs()).diagonal());
    return new Hyperparameters(learned.kernel(), learned.noiseVariance() + NOISE_FLOOR * variance);
  }
}
