package mercer.ml;

import mercer.cluster.Heap;
import mercer.data.Inputs;
import mercer.data.Observations;
import mercer.kernel.Kernel;
import mercer.kernel.PreparedInputs;
import mercer.learn.Candidates;
import org.apache.spark.SparkContext;
import org.apache.spark.util.SizeEstimator;

/**
 * The heap that fits of some rows need beside their factors. What a kernel keeps of a row, such as
 * its n-grams or basis functions, can be far larger than the row, so that is measured.
 *
 * @param fits how many fits of these rows are kept together, as for separate outputs
 * @param preparedBytes what one fit's kernel keeps of all rows
 */
record Footprint(int rows, int fits, long rowBytes, long preparedBytes) {
  /** The sample grows until it has this many rows or takes this much. */
  static final int SAMPLE_ROWS = 256;

  private static final long SAMPLE_BYTES = 16L << 20;

  static Footprint of(Observations rows, String expression, int fits) {
    return of(rows, Candidates.plain(expression, rows.inputs(), "rbf"), fits);
  }

  /** The targets are also held centred and solved. */
  static Footprint of(Observations rows, Kernel kernel, int fits) {
    long targets = (long) Double.BYTES * rows.targets().values().length;
    return new Footprint(
        rows.rows(), fits, rows.bytes() + targets, prepared(kernel, rows.inputs()));
  }

  /** For this many rows like these. */
  Footprint scaledTo(int count) {
    double ratio = (double) count / rows;
    return new Footprint(count, fits, (long) (ratio * rowBytes), (long) (ratio * preparedBytes));
  }

  /**
   * The rows are held as given and shuffled, and prepared for each fit and for the work at hand.
   */
  long bytes() {
    return 2 * rowBytes + (fits + 1) * preparedBytes;
  }

  /** Refuses what does not fit in this heap, wherever the factors lie. */
  void check(Heap heap) {
    if (bytes() > heap.room()) {
      throw tooLarge(Heap.withRoom(bytes()), heap);
    }
  }

  /**
   * Refuses what does not fit beside the tiles in Spark's cache. An executor prepares the rows both
   * for the tiles and for the queries.
   */
  void checkBesideTiles(SparkContext context) {
    Heap heap = Heap.ofExecutors(context);
    long needed = 2L * fits * preparedBytes + (context.isLocal() ? rowBytes : 0);
    double cache = context.getConf().getDouble("spark.memory.fraction", 0.6);
    long room = Math.min((long) (needed / (1 - cache)), needed + fits * Capacity.factorBytes(rows));
    // The little that narrow rows take comes out of Spark's reserve.
    if (needed > Heap.SPARE_BYTES && room > heap.room()) {
      throw tooLarge(Heap.withRoom(room), heap);
    }
  }

  private IllegalArgumentException tooLarge(Heap needed, Heap heap) {
    return new IllegalArgumentException(
        ("The fit works on %d rows%s at once, which with what the kernel keeps of each need heaps of"
                + " about %s, but have %s; raise spark.driver.memory and spark.executor.memory, or"
                + " use fewer rows or inputs, or a kernel with fewer n-grams or basis functions")
            .formatted(rows, fits > 1 ? " of " + fits + " separate outputs" : "", needed, heap));
  }

  /** The cost of the sample's last rows stands for all the rest. */
  private static long prepared(Kernel kernel, Inputs inputs) {
    int count = 1;
    long size = measure(kernel, inputs.slice(0, count));
    double perRow = size;
    while (count < Math.min(inputs.rows(), SAMPLE_ROWS) && size < SAMPLE_BYTES) {
      int more = Math.min(inputs.rows(), 4 * count);
      long larger = measure(kernel, inputs.slice(0, more));
      perRow = Math.max(0, larger - size) / (double) (more - count);
      count = more;
      size = larger;
    }
    return size + (long) (perRow * (inputs.rows() - count));
  }

  private static long measure(Kernel kernel, Inputs sample) {
    PreparedInputs rows = new PreparedInputs(kernel, sample);
    // Some kernels build an index only when they are first used.
    rows.cross(new PreparedInputs(kernel, sample.slice(0, 1)));
    return SizeEstimator.estimate(rows);
  }
}
