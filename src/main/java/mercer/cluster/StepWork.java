package mercer.cluster;

import java.util.Objects;
import mercer.data.SoftCache;
import mercer.linalg.Grid;
import mercer.linalg.GridTask;
import mercer.linalg.NotPositiveDefiniteException;
import mercer.linalg.Strips;
import mercer.linalg.Tile;
import mercer.linalg.TileAlgebra;
import mercer.linalg.Tiles;
import org.jspecify.annotations.Nullable;

/**
 * One task of a factorisation, on its executor. It returns {@link #DONE}, or the row at which the
 * matrix is not positive definite: Spark would retry an exception.
 *
 * @param shares those of the task's step, if it has any
 */
record StepWork(GridTask task, @Nullable Blocks shares) implements TileCache.Work {
  static final double DONE = -1;

  /** The number of blocks that the shares of one step may need. */
  static int shareBlocks(Grid grid) {
    return (grid.tiling().count() + 1) * grid.columns();
  }

  @Override
  public double[] run(TileCache.Access access) {
    TileAlgebra algebra = access.algebra();
    Tiles factor = keepingRow(access);
    try {
      for (Tile tile : task.tiles()) {
        if (task.finishes()) {
          access.putNew(tile, algebra.finish(tile, s -> share(access, tile, s), factor));
        } else {
          Strips share = algebra.share(tile, task.share(), factor);
          blocks().put(index(algebra.grid(), tile, task.share()), access.task(), share.arrays());
        }
      }
    } catch (NotPositiveDefiniteException e) {
      return new double[] {e.row()};
    }
    return new double[] {DONE};
  }

  private Strips share(TileCache.Access access, Tile tile, int share) {
    int index = index(access.cache().grid(), tile, share);
    return access.get(blocks(), index, tile, () -> access.algebra().share(tile, share, access));
  }

  private Blocks blocks() {
    return Objects.requireNonNull(shares);
  }

  private static int index(Grid grid, Tile tile, int share) {
    return (tile.onDiagonal() ? 0 : tile.row() + 1) * grid.columns() + share;
  }

  /** Fetches each tile of the common row once, and again only if memory ran short. */
  private Tiles keepingRow(Tiles source) {
    SoftCache<Tile, Strips> kept = new SoftCache<>();
    return tile -> task.keeps(tile) ? kept.get(tile, () -> source.get(tile)) : source.get(tile);
  }
}
