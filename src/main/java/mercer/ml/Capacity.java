package mercer.ml;

import java.util.concurrent.CancellationException;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import mercer.cluster.Executors;
import mercer.cluster.Heap;
import mercer.cluster.Resources;
import mercer.linalg.Tiling;
import org.apache.spark.SparkContext;

/** Where a factor fits, asked before the work that would need it. */
final class Capacity {

  /** Room for the collector, which rounds each tile up to whole regions. */
  private static final double SLACK = 1.25;

  /** The factor of this many rows takes 16 TB. */
  private static final int MAX_ROWS = 2_000_000;

  /** The driver's heap that a row of a few inputs needs while the rows are read. */
  private static final long BYTES_PER_ROW = 1000;

  /** The megabytes of this heap that no task is using for a factor. */
  private static final Semaphore ROOM = new Semaphore((int) (Heap.here().room() >> 20));

  private Capacity() {}

  static boolean driverHolds(int rows) {
    return factorBytes(rows) <= Heap.here().room();
  }

  /** The heap that a whole factor takes. */
  static long factorBytes(Tiling tiling) {
    return (long) (SLACK * tiling.triangleBytes());
  }

  static long factorBytes(int rows) {
    return factorBytes(Tiling.forFactor(rows));
  }

  /**
   * Whether the executors can be sent the whole factor, as they must to score with the driver's.
   */
  static boolean executorsHold(SparkContext context, int rows) {
    return sentBytes(context, rows) <= Heap.smallest(context).room();
  }

  /** A broadcast holds a serialised copy beside the factor, at both of its ends. */
  static long sentBytes(SparkContext context, int rows) {
    long copy = context.isLocal() ? 0 : Tiling.forFactor(rows).triangleBytes();
    return factorBytes(rows) + Math.max(0, copy - Heap.SPARE_BYTES);
  }

  /** The most rows whose factor this process can hold. */
  static int driverRows() {
    int low = 1;
    int high = MAX_ROWS;
    while (low < high) {
      int middle = (low + high + 1) / 2;
      if (driverHolds(middle)) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return low;
  }

  /** The most rows of a kernel matrix on the executors. The driver holds only the rows. */
  static int distributedRows() {
    return (int) Math.min(MAX_ROWS, Heap.here().bytes() / BYTES_PER_ROW);
  }

  static IllegalArgumentException tooManyForDriver(String rows, String remedy) {
    return new IllegalArgumentException(
        ("The factor of %s rows does not fit in this process's %s heap, which holds that of %d rows"
                + " at most; raise spark.driver.memory (30000 rows need %s), or %s")
            .formatted(rows, Heap.here(), driverRows(), heapFor(30_000), remedy));
  }

  static IllegalArgumentException tooLargeForDriver(int rows, long bytes) {
    return new IllegalArgumentException(
        ("With solver=driver, these %d rows and their factor need a heap of %s, but this process has"
                + " %s; raise spark.driver.memory, or set solver=exact to distribute the factor")
            .formatted(rows, Heap.withRoom(bytes), Heap.here()));
  }

  static IllegalArgumentException tooManyToDistribute() {
    int rows = distributedRows();
    return new IllegalArgumentException(
        "There are more than %d rows, the limit for a kernel matrix; use a sample%s"
            .formatted(
                rows,
                rows < MAX_ROWS ? ", or raise spark.driver.memory by 1 GB for each million" : ""));
  }

  static IllegalArgumentException tooManyForExecutors(SparkContext context, int rows) {
    return new IllegalArgumentException(
        ("With solver=driver, variances from %d rows need a heap of %s on each executor and on the"
                + " driver, but one has %s; set solver=exact to distribute the factor, raise spark.executor.memory and spark.driver.memory, or"
                + " set varianceCol and latentVarianceCol to \"\" for the mean alone")
            .formatted(rows, Heap.withRoom(sentBytes(context, rows)), Heap.smallest(context)));
  }

  /** Frees this much of the heap for some work, or refuses it. */
  static void makeRoom(long bytes, String work, String remedy) {
    if (bytes > Heap.here().room()) {
      throw new IllegalArgumentException(
          "%s needs a heap of %s, but this process has %s; raise spark.driver.memory, or %s"
              .formatted(work, Heap.withRoom(bytes), Heap.here(), remedy));
    }
    HeldFactor.makeRoom(bytes);
  }

  /** Refuses a factor that would fill the executors' disks before it is finished. */
  static void checkStorage(Executors executors, Tiling tiling) {
    if (!executors.mayHold(tiling.triangleBytes())) {
      throw new IllegalArgumentException(
          ("The factor of %d rows takes %s, more than the executors' memory and free disk space"
                  + " together; add executors, point spark.local.dir at larger disks, or use fewer"
                  + " rows")
              .formatted(tiling.rows(), Heap.text(tiling.triangleBytes())));
    }
  }

  /** Sums, their roots and copies in transit take about ten squares of the inducing points. */
  static void checkInducingPoints(SparkContext context, int points) {
    long needed = 10L * Double.BYTES * points * points;
    if (needed > Heap.smallest(context).room()) {
      throw new IllegalArgumentException(
          "numInducingPoints=%d needs heaps of %s; lower it, or raise spark.driver.memory and spark.executor.memory"
              .formatted(points, Heap.withRoom(needed)));
    }
  }

  /**
   * The most that one group's rows may take. A task holds several copies of them, beside other
   * tasks.
   */
  static long groupBytes(SparkContext context) {
    return Math.min(1L << 30, Resources.executorHeap(context) / 16);
  }

  static IllegalArgumentException groupTooLarge(long maxBytes) {
    return new IllegalArgumentException(
        "Its rows take more than %d MB, the limit for a group: a sixteenth of an executor's heap, and 1 GB at most; fit it on its own, without groupCol"
            .formatted(maxBytes >> 20));
  }

  /** Refuses a group whose factor this process cannot hold. */
  static void checkGroupFactor(int rows) {
    if (!driverHolds(rows)) {
      throw new IllegalArgumentException(
          "The factor of its %d rows needs a heap of %s; raise spark.executor.memory, or lower maxExactRows with solver=auto"
              .formatted(rows, heapFor(rows)));
    }
  }

  /**
   * Does a task's work on the factor of a group, once the other tasks of this process have left
   * room for it.
   */
  static <T> T withGroupFactor(int rows, Supplier<T> work) {
    checkGroupFactor(rows);
    int megabytes = (int) (factorBytes(rows) >> 20);
    try {
      ROOM.acquire(megabytes);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("The task was cancelled");
    }
    try {
      HeldFactor.makeRoom(factorBytes(rows));
      return work.get();
    } finally {
      ROOM.release(megabytes);
    }
  }

  private static Heap heapFor(int rows) {
    return Heap.withRoom(factorBytes(rows));
  }
}
