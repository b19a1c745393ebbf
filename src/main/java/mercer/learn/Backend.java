package mercer.learn;

import java.util.List;
import mercer.linalg.Workers;

/** Where learning runs, and who hears of its progress. */
public interface Backend {
  /** The threads of this process. */
  Workers workers();

  /** The sum of blocks that are large enough to be worth sending elsewhere. */
  default Objective spread(List<BlockObjective> blocks) {
    return Objective.local(blocks, workers());
  }

  /** Says what is being done now. It may be called often, and from any thread. */
  default void report(String status) {}
}
