package mercer.linalg;

import java.io.Serializable;
import java.util.stream.IntStream;

/** A cut of rows into consecutive tiles, which may differ in size. */
public final class Tiling implements Serializable {
  private static final long serialVersionUID = 1L;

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
    return even(rows, Math.max(size, 200));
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

  /** Tiles of the given sizes. */
  public static Tiling ofSizes(int... sizes) {
    int[] starts = new int[sizes.length + 1];
    for (int tile = 0; tile < sizes.length; tile++) {
      starts[tile + 1] = starts[tile] + sizes[tile];
    }
    return new Tiling(starts);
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

  /** The bytes in the tiles on and below the diagonal. */
  public long triangleBytes() {
    return IntStream.range(0, count()).mapToLong(t -> (long) Double.BYTES * size(t) * end(t)).sum();
  }
}
