package mercer.linalg;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The owner of some panels, which must not be used after {@link #close}. Closed memory is reused,
 * since touching fresh pages costs as much as copying a tile, and is freed after a few idle
 * seconds.
 */
public final class Scratch implements AutoCloseable {
  /** The doubles in a cache line. */
  static final int LINE = 8;

  private static final long IDLE_SECONDS = 2;
  private static final List<Idle> POOL = new ArrayList<>();
  private static final AtomicInteger BUFFERS = new AtomicInteger();
  private static boolean sweepPending;

  private record Idle(Blas.Memory memory, long sinceNanos) {}

  private final List<Blas.Memory> owned = new ArrayList<>();

  /** The buffers of this process that are in use or idle. Any that stay are a leak. */
  public static int buffers() {
    return BUFFERS.get();
  }

  /** A panel of arbitrary contents. */
  public Panel panel(int rows, int columns) {
    // An odd number of cache lines: with a stride near a power of two, columns evict each other.
    int stride = ((rows + LINE - 1) / LINE | 1) * LINE;
    // One spare column: the portable BLAS checks bounds as if each part had whole columns.
    int doubles = Math.multiplyExact(stride, columns + 1);
    Blas.Memory memory = reuse(doubles);
    if (memory == null) {
      memory = Blas.INSTANCE.allocate(doubles);
      BUFFERS.incrementAndGet();
    }
    owned.add(memory);
    return new Panel(memory, 0, stride, rows, columns, false);
  }

  /** A panel that holds a copy of {@code source}. */
  public Panel copyOf(Matrix source) {
    return panel(source.rows(), source.columns()).load(source);
  }

  /** The same for a lower triangle; what lies above it is arbitrary. */
  public Panel copyOfLower(Matrix source) {
    int order = source.rows();
    Panel copy = panel(order, order);
    for (int j = 0; j < order; j++) {
      copy.write(j, j, source.values(), j * order + j, order - j);
    }
    return copy;
  }

  @Override
  public void close() {
    synchronized (POOL) {
      long now = System.nanoTime();
      owned.forEach(memory -> POOL.add(new Idle(memory, now)));
      owned.clear();
      scheduleSweep();
    }
  }

  /** Takes the smallest idle buffer that fits without wasting more than half of itself. */
  private static Blas.@Nullable Memory reuse(int doubles) {
    synchronized (POOL) {
      Idle best = null;
      for (Idle idle : POOL) {
        int capacity = idle.memory().capacity();
        if (capacity >= doubles
            && capacity / 2 <= doubles
            && (best == null || capacity < best.memory().capacity())) {
          best = idle;
        }
      }
      if (best != null) {
        POOL.remove(best);
        return best.memory();
      }
      // Trading a near miss for the new buffer keeps the pool from growing with every new shape.
      POOL.stream()
          .filter(idle -> idle.memory().capacity() < doubles)
          .filter(idle -> idle.memory().capacity() >= doubles / 2)
          .max(Comparator.comparingInt(idle -> idle.memory().capacity()))
          .ifPresent(Scratch::free);
      return null;
    }
  }

  private static void scheduleSweep() {
    if (!sweepPending && !POOL.isEmpty()) {
      sweepPending = true;
      CompletableFuture.delayedExecutor(IDLE_SECONDS, TimeUnit.SECONDS, Runnable::run)
          .execute(Scratch::sweep);
    }
  }

  private static void sweep() {
    synchronized (POOL) {
      long now = System.nanoTime();
      for (Idle idle : List.copyOf(POOL)) {
        if (now - idle.sinceNanos() >= TimeUnit.SECONDS.toNanos(IDLE_SECONDS)) {
          free(idle);
        }
      }
      sweepPending = false;
      scheduleSweep();
    }
  }

  private static void free(Idle idle) {
    POOL.remove(idle);
    idle.memory().free();
    BUFFERS.decrementAndGet();
  }
}
