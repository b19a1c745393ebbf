package mercer.linalg;

import java.util.function.IntFunction;

/**
 * The tiles of a Cholesky factor, apart from any schedule. Tile (i, j) starts as A(i, j), loses
 * L(i, k) L(j, k)' for each k below j, and is then finished against the diagonal. The grid fixes
 * the order of that sum, so a tile comes out the same whenever it is computed.
 */
public record TileAlgebra(TileSource source, Grid grid, Dense dense) {
  /** Operands are copied this many columns at a time, so that they are still cached when used. */
  private static final int SLAB_COLUMNS = 256;

  /** What one share takes away from a tile, negated. */
  public Strips share(Tile tile, int share, Tiles factor) {
    try (Scratch scratch = new Scratch()) {
      Panel sum = panel(scratch, tile);
      for (int k : grid.terms(tile, share)) {
        subtract(tile, k, factor, k == share ? 0 : 1, sum);
      }
      return Strips.of(sum, tile.onDiagonal());
    }
  }

  /**
   * A tile of the factor, from its shares and from earlier tiles.
   *
   * @throws NotPositiveDefiniteException if a pivot falls short
   */
  public Strips finish(Tile tile, IntFunction<Strips> shares, Tiles factor) {
    try (Scratch scratch = new Scratch()) {
      Panel sum = panel(scratch, tile);
      source.fill(tile, sum);
      for (int share = 0; share < grid.shares(tile.step()); share++) {
        shares.apply(share).addTo(sum);
      }
      for (int k : grid.unsharedTerms(tile)) {
        subtract(tile, k, factor, 1, sum);
      }
      if (tile.onDiagonal()) {
        dense.cholesky(sum, source.minPivots(), source.tiling().start(tile.row()));
      } else {
        Strips diagonal = factor.get(new Tile(tile.column(), tile.column()));
        dense.solve(diagonal.copyTo(scratch), sum.transpose());
      }
      return Strips.of(sum, tile.onDiagonal());
    }
  }

  /** A tile of the factor, from earlier tiles alone. */
  public Strips compute(Tile tile, Tiles factor) {
    return finish(tile, share -> share(tile, share, factor), factor);
  }

  private void subtract(Tile tile, int k, Tiles factor, double keep, Panel sum) {
    Workers.checkCancelled();
    Strips left = factor.get(new Tile(tile.row(), k));
    Strips right = tile.onDiagonal() ? left : factor.get(new Tile(tile.column(), k));
    Tiling slabs = Tiling.even(left.columns(), SLAB_COLUMNS);
    for (int slab = 0; slab < slabs.count(); slab++) {
      try (Scratch operands = new Scratch()) {
        Panel own = left.copyTo(operands, slabs.start(slab), slabs.end(slab));
        double kept = slab == 0 ? keep : 1;
        if (tile.onDiagonal()) {
          dense.multiplySymmetric(-1, own, kept, sum);
        } else {
          Panel other = right.copyTo(operands, slabs.start(slab), slabs.end(slab));
          dense.multiplyInParts(-1, own, other.transpose(), kept, sum);
        }
      }
    }
  }

  private Panel panel(Scratch scratch, Tile tile) {
    return scratch.panel(source.tiling().size(tile.row()), source.tiling().size(tile.column()));
  }
}
