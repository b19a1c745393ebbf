package mercer.linalg;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * The diagonal of (L L')⁻¹, which is the squared norms of the columns of L⁻¹. It costs as much as L
 * did.
 */
public final class InverseDiagonal {

  private InverseDiagonal() {}

  /** Runs of columns that can be done apart, dearest first. None crosses a border of the tiles. */
  public static Tiling parts(Factor factor) {
    return Tiling.ofSizes(
        IntStream.of(factor.tiling().sizes())
            .flatMap(size -> IntStream.of(Tiling.even(size, factor.batchColumns()).sizes()))
            .toArray());
  }

  /** The entries of one of those runs. Its columns of L⁻¹ are zero above their tile. */
  public static double[] of(CholeskyFactor factor, int from, int to) {
    Tiling tiling = factor.tiling();
    int first =
        (int) IntStream.range(0, tiling.count()).filter(tile -> tiling.end(tile) <= from).count();
    CholeskyFactor trailing =
        new CholeskyFactor(
            Tiling.ofSizes(Arrays.copyOfRange(tiling.sizes(), first, tiling.count())),
            tile -> factor.tiles().get(new Tile(tile.row() + first, tile.column() + first)),
            factor.turn(),
            factor.batchColumns());
    try (Scratch scratch = new Scratch()) {
      Panel columns = scratch.panel(trailing.tiling().rows(), to - from);
      double[] unit = new double[columns.rows()];
      for (int column = from; column < to; column++) {
        unit[column - tiling.start(first)] = 1;
        columns.write(0, column - from, unit, 0, unit.length);
        unit[column - tiling.start(first)] = 0;
      }
      trailing.solve(columns);
      return columns.squaredNorms();
    }
  }
}
