package mercer.ml;

import java.io.IOException;
import java.util.Map;
import mercer.store.ApproximationStore;
import mercer.store.Bundle;
import mercer.store.GroupTable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** A fitted Gaussian process: exact, approximate, or one for each group. */
interface ProcessState extends Scorable {
  static ProcessState read(Path folder, Configuration hadoop) throws IOException {
    String solver = Bundle.solver(folder, hadoop);
    if (solver.equals(GroupTable.SOLVER)) {
      return new GroupedState(GroupTable.read(folder, hadoop));
    }
    return ApproximationStore.reads(solver)
        ? new ApproximateState(ApproximationStore.read(folder, hadoop))
        : FittedState.read(folder, hadoop);
  }

  GaussianProcessSummary summary();

  /** Frees all that can be made again. */
  void release();

  @Override
  default Map<String, Object> findings() {
    return summary().findings();
  }
}
