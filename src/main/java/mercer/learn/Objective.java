package mercer.learn;

import java.util.List;
import mercer.linalg.Workers;

/** A sum of {@link BlockObjective}s, computed here or elsewhere. */
public interface Objective extends AutoCloseable {
  Evaluation evaluate(Hyperparameters at);

  /** Releases whatever was shipped. */
  @Override
  default void close() {}

  /** The sum on this process's threads. */
  static Objective local(List<BlockObjective> blocks, Workers workers) {
    return at -> new BlockObjective.Sum(blocks).evaluate(at, workers);
  }
}
