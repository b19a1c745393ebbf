package mercer.cluster;

import static mercer.testing.Closeness.assertRelative;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import mercer.data.Observations;
import mercer.exact.Covariance;
import mercer.kernel.KernelExpression;
import mercer.learn.Hyperparameters;
import mercer.linalg.Grid;
import mercer.linalg.GridSchedule;
import mercer.linalg.GridTask;
import mercer.linalg.Tiling;
import mercer.testing.Frames;
import mercer.testing.JobLog;
import mercer.testing.Samples;
import org.apache.spark.SparkContext;
import org.junit.jupiter.api.Test;

/** The counts behind the sizing guide, against what Spark measures. */
class TrafficTest {
  private static final Tiling TILING = Tiling.even(2000, 100);

  private final SparkContext context = Frames.spark().sparkContext();

  private double[] measuredReads(Grid grid) {
    Observations rows = Samples.observations(Samples.uniform(2000, 2, 1), new double[2000]);
    Hyperparameters at =
        new Hyperparameters(KernelExpression.bind("rbf()", rows.inputs().schema()), 0.1);
    try (JobLog log = new JobLog(context)) {
      DistributedFactor.factor(
              null, context, new Covariance(rows, at, 0, TILING), grid, folder -> null)
          .release();
      return log.tasks("factorising").stream()
          .mapToDouble(task -> task.taskMetrics().inputMetrics().bytesRead())
          .sorted()
          .toArray();
    }
  }

  private static double[] countedReads(Grid grid) {
    GridSchedule schedule = new GridSchedule(grid, new BitSet());
    List<GridTask> all = new ArrayList<>();
    while (!schedule.isOver()) {
      List<GridTask> ready = schedule.start();
      ready.forEach(schedule::ended);
      all.addAll(ready);
    }
    return all.stream()
        .mapToDouble(task -> task.costs(grid, 1).stream().mapToLong(GridTask.Cost::bytesRead).sum())
        .sorted()
        .toArray();
  }

  @Test
  void eachTaskReadsTheCountedBytesAndFewerOnALargerGrid() {
    double previous = Double.POSITIVE_INFINITY;
    for (int side = 1; side <= 4; side++) {
      Grid grid = new Grid(side, side, TILING);
      double[] measured = measuredReads(grid);
      assertRelative(measured, countedReads(grid), 0.01);
      double mean = Arrays.stream(measured).average().orElseThrow();
      assertThat(mean).isLessThan(previous);
      previous = mean;
    }
  }
}
