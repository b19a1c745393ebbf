package mercer.kernel;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import mercer.linalg.Panel;
import mercer.linalg.Scratch;
import org.jspecify.annotations.Nullable;

/**
 * A cache-sized piece of a kernel matrix, with the scratch needed to compute it; one thread owns
 * it. It covers left rows {@link #from} to {@link #to} and {@link #width} right rows from {@link
 * #first}. Each column is its own array, indexed by left row, so that loops over it vectorise.
 */
public final class Block implements AutoCloseable {
  /**
   * The block that each thread used last. Fresh arrays cost a small matrix more than its entries
   * do.
   */
  private static final ThreadLocal<Block> IDLE = new ThreadLocal<>();

  private final int capacity;

  private final Scratch scratch = new Scratch();
  private final Map<Object, Panel> kept = new HashMap<>();
  private double[][] columns = {};
  private double[][] vectors = {};
  private @Nullable Block spare;
  private int from;
  private int to;
  private int first;
  private int width;

  Block(int capacity) {
    this.capacity = capacity;
  }

  /** A block of at least this capacity, for the calling thread until it calls {@link #giveBack}. */
  static Block borrow(int capacity) {
    Block idle = IDLE.get();
    IDLE.set(null);
    return idle != null && idle.capacity >= capacity && idle.capacity <= 2 * capacity
        ? idle
        : new Block(capacity);
  }

  void giveBack() {
    IDLE.set(this);
  }

  Block cover(int from, int to, int first, int width) {
    this.from = from;
    this.to = to;
    this.first = first;
    this.width = width;
    return this;
  }

  public int from() {
    return from;
  }

  public int to() {
    return to;
  }

  public int first() {
    return first;
  }

  public int width() {
    return width;
  }

  /** The entries for right row {@code first() + index}. */
  public double[] column(int index) {
    if (index >= columns.length) {
      columns = grown(columns, Math.max(width, index + 1));
    }
    return columns[index];
  }

  /** A scratch column of arbitrary contents. */
  double[] vector(int index) {
    if (index >= vectors.length) {
      vectors = grown(vectors, index + 1);
    }
    return vectors[index];
  }

  /** Sets the covered range of one of this block's arrays to zero, and returns it. */
  double[] cleared(double[] column) {
    Arrays.fill(column, from, to, 0);
    return column;
  }

  /** A scratch block that covers the same entries. It is the same one on every call. */
  Block spare() {
    if (spare == null) {
      spare = new Block(capacity);
    }
    return spare.cover(from, to, first, width);
  }

  /** A panel that is made once for each key, and lasts until this block is closed. */
  Panel kept(Object key, Function<Scratch, Panel> maker) {
    return kept.computeIfAbsent(key, unused -> maker.apply(scratch));
  }

  /** Frees the kept panels. The block can still be used. */
  @Override
  public void close() {
    if (!kept.isEmpty()) {
      kept.clear();
      scratch.close();
    }
    if (spare != null) {
      spare.close();
    }
  }

  private double[][] grown(double[][] arrays, int count) {
    double[][] more = new double[count][];
    Arrays.setAll(more, k -> k < arrays.length ? arrays[k] : new double[capacity]);
    return more;
  }
}
