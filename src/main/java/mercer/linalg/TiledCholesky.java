package mercer.linalg;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.DoubleConsumer;

/**
 * The left-looking Cholesky factorisation in one process. Each tile is generated when its turn
 * comes and written once, so the matrix itself is never stored. Threads take tiles column by column
 * and wait only for the tiles that they read, which overlaps one column with the next.
 */
public final class TiledCholesky {
  /** The symmetric matrix to factor. */
  public interface Source {
    /** Writes tile (row, column); on the diagonal the lower triangle is enough. */
    void fill(int row, int column, Panel tile);
  }

  private record Slot(int row, int column, CompletableFuture<Matrix> result) {}

  private final Tiling tiling;
  private final Source source;
  private final double[] minPivots;
  private final Slot[][] slots;
  private final List<Slot> schedule = new ArrayList<>();

  private TiledCholesky(Tiling tiling, Source source, double[] minPivots) {
    this.tiling = tiling;
    this.source = source;
    this.minPivots = minPivots;
    int count = tiling.count();
    slots = new Slot[count][count];
    for (int column = 0; column < count; column++) {
      for (int row = column; row < count; row++) {
        slots[row][column] = new Slot(row, column, new CompletableFuture<>());
        schedule.add(slots[row][column]);
      }
    }
  }

  /**
   * Factors a matrix, telling {@code progress} the fraction done after each tile.
   *
   * @param minPivots the least squared pivot that counts as positive, for each row
   * @throws NotPositiveDefiniteException if a pivot falls short
   */
  public static CholeskyFactor factor(
      Tiling tiling, Source source, double[] minPivots, Workers workers, DoubleConsumer progress) {
    return new TiledCholesky(tiling, source, minPivots).run(workers, progress);
  }

  private CholeskyFactor run(Workers workers, DoubleConsumer progress) {
    double total = schedule.stream().mapToLong(TiledCholesky::cost).sum();
    AtomicLong done = new AtomicLong();
    try {
      workers.forEach(
          schedule.size(),
          index -> {
            Slot slot = schedule.get(index);
            try {
              slot.result().complete(compute(slot.row(), slot.column()));
            } catch (RuntimeException | Error e) {
              schedule.forEach(other -> other.result().completeExceptionally(e));
              throw e;
            }
            progress.accept(done.addAndGet(cost(slot)) / total);
          });
    } catch (CompletionException e) {
      // A thread that was waiting for the failed tile reported the failure first.
      if (e.getCause() instanceof RuntimeException cause) {
        throw cause;
      }
      throw e;
    }
    return new CholeskyFactor(tiling, this::await);
  }

  private Matrix compute(int row, int column) {
    try (CholeskyTile tile = new CholeskyTile(tiling.size(row), tiling.size(column))) {
      tile.start(panel -> source.fill(row, column, panel));
      for (int k = 0; k < column; k++) {
        Workers.checkCancelled();
        if (row == column) {
          tile.subtractSquare(await(row, k));
        } else {
          tile.subtract(await(row, k), await(column, k));
        }
      }
      return row == column
          ? tile.factor(minPivots, tiling.start(row))
          : tile.solve(await(column, column));
    }
  }

  private Matrix await(int row, int column) {
    return slots[row][column].result().join();
  }

  private static long cost(Slot slot) {
    return (2L * slot.column() + 1) * (slot.row() == slot.column() ? 1 : 2);
  }
}
