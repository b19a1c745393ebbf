package mercer.cluster;

import java.util.Locale;
import org.apache.spark.SparkContext;

/** The size of a JVM's heap, and the room that Spark leaves in it. */
public record Heap(long bytes) {
  /** What Spark itself needs of a heap. */
  private static final long RESERVED_BYTES = 300L << 20;

  /** What work can borrow of that. */
  public static final long SPARE_BYTES = 64L << 20;

  /** That of this process. */
  public static Heap here() {
    return new Heap(Runtime.getRuntime().maxMemory());
  }

  public static Heap ofExecutors(SparkContext context) {
    return new Heap(Resources.executorHeap(context));
  }

  /** The driver's or an executor's, whichever is smaller. */
  public static Heap smallest(SparkContext context) {
    return new Heap(Math.min(here().bytes, ofExecutors(context).bytes));
  }

  /** The least heap that has this much room. */
  public static Heap withRoom(long room) {
    return new Heap(RESERVED_BYTES + room);
  }

  public long room() {
    return Math.max(0, bytes - RESERVED_BYTES);
  }

  /** A size for a message. It is rounded up, so that a heap of that size is enough. */
  public static String text(long bytes) {
    return bytes < 1L << 30
        ? (long) Math.ceil(bytes / (double) (1 << 20)) + " MB"
        : String.format(Locale.ROOT, "%.1f GB", Math.ceil(10.0 * bytes / (1 << 30)) / 10);
  }

  @Override
  public String toString() {
    return text(bytes);
  }
}
