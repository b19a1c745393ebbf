package mercer.linalg;

import java.io.Serializable;
import java.util.Arrays;
import java.util.stream.IntStream;

/** A cut of rows into consecutive tiles, which may differ in size. */
public final class Tiling implements Serializable {
  private static final long serialVersionUID = 1L;

  private static final int SMALL_TILE = 200;

  private final int[] starts;

  private Tiling(int[] starts) {
    this.starts = starts;
  }

  /**
   * The tiling of a factor. It depends on the row count alone, so that results do not depend on the
   * machine. Many tiles keep many cores busy, while large ones make copying them negligible.
   */
  public static Tiling forFactor(int rows) {
    int size = Math.max(Math.min(rows / 8, 1000), Math.min(rows / 16, 2000));
    Tiling even = even(rows, Math.max(size, SMALL_TILE));
    if (even.count() < 16) {
      return even;
    }
    // The last steps have the longest sums and the fewest tiles to share out, so theirs are halved.
    IntStream middles =
        IntStream.of(even.count() - 2, even.count() - 1).map(t -> even.start(t) + even.size(t) / 2);
    return new Tiling(IntStream.concat(IntStream.of(even.starts), middles).sorted().toArray());
  }

  /** As few tiles of at most {@code maxSize} rows as possible, all about equal. */
  public static Tiling even(int rows, int maxSize) {
    int count = (rows + maxSize - 1) / maxSize;
    int[] starts = new int[count + 1];
    for (int tile = 1; tile <= count; tile++) {
      starts[tile] = (int) ((long) rows * tile / count);
    }
    return new Tiling(starts);
  }

  /** Tiles of {@code size} rows, and a last one with the rest. */
  public static Tiling fixed(int rows, int size) {
    return new Tiling(
        IntStream.rangeClosed(0, (rows - 1) / size + 1)
            .map(tile -> (int) Math.min(rows, (long) tile * size))
            .toArray());
  }

  /** Tiles of the given sizes. */
  public static Tiling ofSizes(int... sizes) {
    int[] starts = new int[sizes.length + 1];
    for (int tile = 0; tile < sizes.length; tile++) {
      starts[tile + 1] = starts[tile] + sizes[tile];
    }
    return new Tiling(starts);
  }

  /**
   * The tiling of a factor with more rows. It keeps the tiles of this one, but for a small last
   * one, so that many small additions make no crumbs.
   */
  public Tiling extended(int more) {
    int kept = size(count() - 1) + more <= SMALL_TILE ? count() - 1 : count();
    Tiling rest =
        even(rows() + more - start(kept), Math.max(SMALL_TILE, forFactor(rows() + more).maxSize()));
    return ofSizes(
        IntStream.concat(IntStream.of(sizes()).limit(kept), IntStream.of(rest.sizes())).toArray());
  }

  /** How many tiles from the first on are also those of {@code other}. */
  public int common(Tiling other) {
    int differing = Arrays.mismatch(starts, other.starts);
    return differing < 0 ? count() : differing - 1;
  }

  public int count() {
    return starts.length - 1;
  }

  public int rows() {
    return starts[count()];
  }

  public int start(int tile) {
    return starts[tile];
  }

  public int end(int tile) {
    return starts[tile + 1];
  }

  public int size(int tile) {
    return end(tile) - start(tile);
  }

  public int[] sizes() {
    return IntStream.range(0, count()).map(this::size).toArray();
  }

  public int maxSize() {
    return IntStream.range(0, count()).map(this::size).max().orElse(0);
  }

  /**
   * How many columns of this height fit in {@code bytes}, from 64, which keeps the BLAS fast, to
   * 65,536.
   */
  public int columnsIn(long bytes) {
    return (int) Math.max(64, Math.min(1 << 16, bytes / Double.BYTES / rows()));
  }

  public long bytes(Tile tile) {
    return (long) Double.BYTES * size(tile.row()) * size(tile.column());
  }

  /** The operations of a Cholesky factorisation. */
  public double flops() {
    return Math.pow(rows(), 3) / 3;
  }

  /** The operations that make one tile of a Cholesky factor. */
  public long flops(Tile tile) {
    return productFlops(tile, start(tile.column())) + finishingFlops(tile);
  }

  /** Those that subtract the products of {@code depth} earlier columns from it. */
  long productFlops(Tile tile, int depth) {
    return (tile.onDiagonal() ? 1L : 2L) * size(tile.row()) * size(tile.column()) * depth;
  }

  /** Those that then factor it, or solve it against the diagonal. */
  long finishingFlops(Tile tile) {
    long width = size(tile.column());
    return size(tile.row()) * width * width / (tile.onDiagonal() ? 3 : 1);
  }

  /** The number of tiles on and below the diagonal. */
  public int triangleTiles() {
    return count() * (count() + 1) / 2;
  }

  /** The bytes in the tiles on and below the diagonal. */
  public long triangleBytes() {
    return IntStream.range(0, count()).mapToLong(t -> (long) Double.BYTES * size(t) * end(t)).sum();
  }
}
