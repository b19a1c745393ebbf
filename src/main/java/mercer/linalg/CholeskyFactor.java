package mercer.linalg;

import java.io.Serializable;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * A factor that one thread solves with, a tile at a time.
 *
 * @param turn where in each column to start. It changes no result, but readers with different turns
 *     do not all want the same tile at once.
 */
public record CholeskyFactor(Tiling tiling, Tiles tiles, int turn, int batchColumns)
    implements Factor, Serializable {

  /** The scratch that a thread may always use for right-hand sides. */
  public static final long BATCH_BYTES = 192L << 20;

  private static final int LEAST_SHARED_COLUMNS = 16;

  /** The batch of a factor on the heap, which is cheap to read again. */
  public static int heldBatchColumns(Tiling tiling) {
    return Math.min(2048, tiling.columnsIn(BATCH_BYTES));
  }

  /** A factor that keeps the tiles of {@code source} on the heap. */
  public static CholeskyFactor holding(Tiling tiling, Tiles source) {
    Strips[] held =
        IntStream.range(0, tiling.triangleTiles())
            .mapToObj(index -> source.get(Tile.at(index)))
            .toArray(Strips[]::new);
    Tiles tiles = (Tiles & Serializable) tile -> held[tile.index()];
    return new CholeskyFactor(tiling, tiles, 0, heldBatchColumns(tiling));
  }

  @Override
  public double[] diagonal() {
    return IntStream.range(0, tiling.count())
        .mapToObj(row -> tiles.get(new Tile(row, row)).diagonal())
        .flatMapToDouble(Arrays::stream)
        .toArray();
  }

  @Override
  public void solve(Panel b) {
    substitute(b, false);
  }

  @Override
  public void solveTransposed(Panel b) {
    substitute(b, true);
  }

  /** Each part reads the whole factor, which a few columns do not repay. */
  @Override
  public void inParts(Panel b, Workers workers, Consumer<Panel> solves) {
    double flops = b.columns() < LEAST_SHARED_COLUMNS ? 0 : Math.pow(b.rows(), 2) * b.columns();
    workers.split(b.columns(), flops, (from, to) -> solves.accept(b.columns(from, to)));
  }

  private void substitute(Panel b, boolean transposed) {
    Substitution.on(
        b,
        tiling,
        transposed,
        steps -> {
          for (int left = tiling.count() - 1; left >= 0; left--) {
            int solved = transposed ? left : tiling.count() - 1 - left;
            steps.finish(tiles.get(new Tile(solved, solved)), solved);
            for (int done = 0; done < left; done++) {
              Workers.checkCancelled();
              int target = (transposed ? 0 : solved + 1) + (done + turn) % left;
              steps.eliminate(tiles.get(Tile.joining(solved, target)), solved, target);
            }
          }
        });
  }
}
