package mercer.linalg;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.DoubleConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The left-looking Cholesky factorisation in one process. Each tile is generated when its turn
 * comes and written once, so the matrix itself is never stored. Threads take tiles column by column
 * and wait only for the tiles that they read, which overlaps one column with the next.
 */
public final class TiledCholesky {
  private TiledCholesky() {}

  /**
   * Factors a matrix, telling {@code progress} the fraction done after each tile.
   *
   * @throws NotPositiveDefiniteException if a pivot falls short
   */
  public static CholeskyFactor factor(TileSource source, Workers workers, DoubleConsumer progress) {
    return extend(null, source, workers, progress);
  }

  /**
   * The same, given the factor of the matrix's first rows if there is one. Their common tiles are
   * shared.
   */
  public static CholeskyFactor extend(
      @Nullable CholeskyFactor first, TileSource source, Workers workers, DoubleConsumer progress) {
    Tiling tiling = source.tiling();
    int known = first == null ? 0 : tiling.common(first.tiling());
    TileAlgebra algebra = new TileAlgebra(source, new Grid(1, 1, tiling), Dense.SERIAL);
    List<Tile> order = Tile.triangle(tiling.count());
    Map<Tile, CompletableFuture<Strips>> results =
        order.stream().collect(Collectors.toMap(tile -> tile, tile -> new CompletableFuture<>()));
    Tiles awaited = tile -> Objects.requireNonNull(results.get(tile)).join();

    AtomicLong done = new AtomicLong();
    try {
      workers.forEach(
          order.size(),
          index -> {
            Tile tile = order.get(index);
            try {
              Objects.requireNonNull(results.get(tile))
                  .complete(
                      first != null && tile.row() < known
                          ? first.tiles().get(tile)
                          : algebra.compute(tile, awaited));
            } catch (Throwable e) {
              results.values().forEach(other -> other.completeExceptionally(e));
              throw e;
            }
            progress.accept(done.addAndGet(tiling.flops(tile)) / tiling.flops());
          });
    } catch (CompletionException e) {
      // A thread that was waiting for the failed tile reported the failure first.
      if (e.getCause() instanceof RuntimeException cause) {
        throw cause;
      }
      throw e;
    }
    return CholeskyFactor.holding(tiling, awaited);
  }
}
