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
 * The heap that exact fits of some rows need beside their factors. What a kernel keeps of a row,
 * such as its n-grams or basis functions, can be far larger than the row, so that is measured.
 *
 * @param fits how many fits of these rows are kept together, as for separate outputs
 */
record Footprint(int rows, int fits, long bytes) {
  /** The sample grows until it has this many rows or takes this much. */
  private static final int SAMPLE_ROWS = 256;

  private static final long SAMPLE_BYTES = 16L << 20;

  static Footprint of(Observations rows, String expression, int fits) {
    return of(rows, Candidates.plain(expression, rows.inputs(), "rbf"), fits);
  }

  /** The rows are held as given and shuffled, the targets also centred and solved. */
  static Footprint of(Observations rows, Kernel kernel, int fits) {
    long targets = (long) Double.BYTES * rows.targets().values().length;
    return new Footprint(
        rows.rows(),
        fits,
        2 * rows.bytes() + 2 * targets + (fits + 1) * prepared(kernel, rows.inputs()));
  }

  /** For this many rows like these. */
  Footprint scaledTo(int count) {
    return new Footprint(count, fits, (long) ((double) bytes * count / rows));
  }

  /** Refuses what the driver or an executor cannot hold, wherever the factors lie. */
  void check(SparkContext context) {
    Heap heap = Heap.smallest(context);
    if (bytes > heap.room()) {
      throw new IllegalArgumentException(
          ("With what the kernel keeps of each, the %d rows%s need heaps of about %s, but have %s;"
                  + " raise spark.driver.memory and spark.executor.memory, or use fewer rows, or a"
                  + " kernel with fewer terms, n-grams or basis functions")
              .formatted(
                  rows,
                  fits > 1 ? " of " + fits + " separate outputs" : "",
                  Heap.withRoom(bytes),
                  heap));
    }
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
