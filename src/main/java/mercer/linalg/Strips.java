package mercer.linalg;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * An immutable tile on the heap, held as small arrays of a few columns each. In a heap that is
 * mostly full, G1 answers every allocation of a large array with a cycle of marking, which took an
 * eighth of the executors' time, and it cannot move such arrays to make room.
 */
public final class Strips implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final int STRIP_DOUBLES = 8192;

  private final int rows;
  private final int columns;
  private final int width;
  private final List<double[]> arrays;

  /** Takes ownership of what {@link #arrays} gave for a tile of this shape. */
  public Strips(int rows, int columns, List<double[]> arrays) {
    this.rows = rows;
    this.columns = columns;
    this.width = width(rows);
    this.arrays = arrays;
    if (arrays.stream().mapToLong(array -> array.length).sum() != (long) rows * columns) {
      throw new IllegalArgumentException("The strips do not fill " + rows + " by " + columns);
    }
  }

  /** A copy of a panel, or of its lower triangle with zeros above it. */
  static Strips of(Panel source, boolean lower) {
    Strips copy = zeros(source.rows(), source.columns());
    for (int j = 0; j < copy.columns; j++) {
      int first = lower ? j : 0;
      source.read(first, j, copy.array(j), copy.offset(j) + first, copy.rows - first);
    }
    return copy;
  }

  public static Strips of(Matrix source) {
    Strips copy = zeros(source.rows(), source.columns());
    for (int j = 0; j < copy.columns; j++) {
      System.arraycopy(source.values(), j * copy.rows, copy.array(j), copy.offset(j), copy.rows);
    }
    return copy;
  }

  public Matrix toMatrix() {
    Matrix copy = new Matrix(rows, columns);
    for (int j = 0; j < columns; j++) {
      System.arraycopy(array(j), offset(j), copy.values(), j * rows, rows);
    }
    return copy;
  }

  /** The backing arrays, not copies. */
  public List<double[]> arrays() {
    return arrays;
  }

  /** A copy of the diagonal of a square tile. */
  public double[] diagonal() {
    double[] diagonal = new double[rows];
    Arrays.setAll(diagonal, j -> array(j)[offset(j) + j]);
    return diagonal;
  }

  int rows() {
    return rows;
  }

  int columns() {
    return columns;
  }

  /** The array that holds a column. */
  double[] array(int column) {
    return arrays.get(column / width);
  }

  /** Where the column starts in that array. */
  int offset(int column) {
    return column % width * rows;
  }

  /** A copy where the BLAS can work on it. */
  Panel copyTo(Scratch scratch) {
    return copyTo(scratch, 0, columns);
  }

  /** The same for columns {@code from} (inclusive) to {@code to} (exclusive). */
  Panel copyTo(Scratch scratch, int from, int to) {
    Panel copy = scratch.panel(rows, to - from);
    for (int j = from; j < to; j++) {
      copy.write(0, j - from, array(j), offset(j), rows);
    }
    return copy;
  }

  void addTo(Panel sum) {
    for (int j = 0; j < columns; j += width) {
      int count = Math.min(width, columns - j);
      sum.columns(j, j + count).add(new Matrix(rows, count, array(j)));
    }
  }

  private static Strips zeros(int rows, int columns) {
    List<double[]> arrays = new ArrayList<>();
    for (int j = 0; j < columns; j += width(rows)) {
      arrays.add(new double[rows * Math.min(width(rows), columns - j)]);
    }
    return new Strips(rows, columns, arrays);
  }

  private static int width(int rows) {
    return Math.max(1, STRIP_DOUBLES / rows);
  }
}
