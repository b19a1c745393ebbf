package mercer.ml;

import java.util.Locale;
import mercer.cluster.Resources;
import mercer.linalg.Tiling;
import org.apache.spark.SparkContext;

/** Whether a factor fits in a heap, asked before the work that would need it. */
final class Capacity {
  /** What Spark itself needs of a heap. */
  private static final long RESERVED_BYTES = 300L << 20;

  /** Room for the collector, which rounds each tile up to whole regions. */
  private static final double SLACK = 1.25;

  private Capacity() {}

  /** The most rows whose factor this process can hold. */
  static int driverRows() {
    int low = 1;
    int high = 1 << 22;
    while (low < high) {
      int middle = (low + high + 1) / 2;
      if (heapFor(middle) <= Runtime.getRuntime().maxMemory()) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return low;
  }

  static IllegalArgumentException tooManyForDriver(String rows) {
    return new IllegalArgumentException(
        ("An exact fit of %s rows does not fit in the driver's %s heap, which holds the factor of"
                + " %d rows at most; raise spark.driver.memory (30000 rows need %s) or use fewer rows")
            .formatted(
                rows,
                gigabytes(Runtime.getRuntime().maxMemory()),
                driverRows(),
                gigabytes(heapFor(30_000))));
  }

  /** Each executor that computes variances holds the whole factor. */
  static void checkExecutors(SparkContext context, int rows) {
    long heap = Resources.executorHeap(context);
    if (heapFor(rows) > heap) {
      throw new IllegalArgumentException(
          ("Variances from %d rows need a heap of %s on each executor, which has %s; raise %s, or set"
                  + " varianceCol and latentVarianceCol to \"\" for the mean alone")
              .formatted(
                  rows,
                  gigabytes(heapFor(rows)),
                  gigabytes(heap),
                  context.isLocal() ? "spark.driver.memory" : "spark.executor.memory"));
    }
  }

  private static long heapFor(int rows) {
    return RESERVED_BYTES + (long) (SLACK * Tiling.forFactor(rows).triangleBytes());
  }

  private static String gigabytes(long bytes) {
    return String.format(Locale.ROOT, "%.1f GB", bytes / (double) (1 << 30));
  }
}
