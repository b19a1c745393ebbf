package mercer.linalg;

import java.util.Objects;

/**
 * A column-major view of {@link Scratch} memory, where the BLAS works. Parts and transposes share
 * that memory and die with it.
 */
public final class Panel {
  final Blas.Memory memory;
  final int offset;
  final int stride;
  final boolean transposed;
  private final int rows;
  private final int columns;

  Panel(Blas.Memory memory, int offset, int stride, int rows, int columns, boolean transposed) {
    this.memory = memory;
    this.offset = offset;
    this.stride = stride;
    this.rows = rows;
    this.columns = columns;
    this.transposed = transposed;
  }

  public int rows() {
    return rows;
  }

  /** The view of rows {@code from} (inclusive) to {@code to} (exclusive). */
  public Panel rows(int from, int to) {
    Objects.checkFromToIndex(from, to, rows);
    return new Panel(memory, index(from, 0), stride, to - from, columns, transposed);
  }

  public int columns() {
    return columns;
  }

  /** The view of columns {@code from} (inclusive) to {@code to} (exclusive). */
  public Panel columns(int from, int to) {
    Objects.checkFromToIndex(from, to, columns);
    return new Panel(memory, index(0, from), stride, rows, to - from, transposed);
  }

  /** The view of a block on the diagonal. */
  public Panel square(int from, int to) {
    return rows(from, to).columns(from, to);
  }

  public Panel transpose() {
    return new Panel(memory, offset, stride, columns, rows, !transposed);
  }

  /** Copies {@code length} entries, downwards from the given one, to {@code target[from...]}. */
  public void read(int row, int column, double[] target, int from, int length) {
    memory.read(run(row, column, length), target, from, length);
  }

  /** Overwrites {@code length} entries, downwards from the given one. */
  public void write(int row, int column, double[] source, int from, int length) {
    memory.write(run(row, column, length), source, from, length);
  }

  /** A copy of the diagonal. */
  public double[] diagonal() {
    double[] diagonal = new double[rows];
    for (int i = 0; i < rows; i++) {
      read(i, i, diagonal, i, 1);
    }
    return diagonal;
  }

  /** Adds {@code amounts[from + i]} to entry (i, i). */
  public void addToDiagonal(double[] amounts, int from) {
    double[] diagonal = diagonal();
    for (int i = 0; i < rows; i++) {
      diagonal[i] += amounts[from + i];
      write(i, i, diagonal, i, 1);
    }
  }

  /** Overwrites this panel with a matrix of the same shape, and returns the panel. */
  public Panel load(Matrix source) {
    checkShape(source);
    for (int column = 0; column < columns; column++) {
      write(0, column, source.values(), column * rows, rows);
    }
    return this;
  }

  /** Adds a matrix of the same shape. */
  public void add(Matrix source) {
    checkShape(source);
    double[] sum = new double[rows];
    for (int column = 0; column < columns; column++) {
      read(0, column, sum, 0, rows);
      Vectors.addScaled(1, source.values(), column * rows, sum, 0, rows);
      write(0, column, sum, 0, rows);
    }
  }

  /** The squared norm of each column. */
  public double[] squaredNorms() {
    Panel stored = transposed ? transpose() : this;
    double[] norms = new double[columns];
    double[] run = new double[stored.rows];
    for (int j = 0; j < stored.columns; j++) {
      stored.read(0, j, run, 0, run.length);
      if (transposed) {
        Vectors.addProduct(run, run, norms, 0, run.length);
      } else {
        norms[j] = Vectors.dot(run, 0, run, 0, run.length);
      }
    }
    return norms;
  }

  /** A copy on the heap. */
  public Matrix toMatrix() {
    return copy(false);
  }

  /** A copy of the lower triangle on the heap, with zeros above it. */
  public Matrix toLowerMatrix() {
    return copy(true);
  }

  private Matrix copy(boolean lower) {
    Matrix copy = new Matrix(rows, columns);
    for (int column = 0; column < columns; column++) {
      int first = lower ? column : 0;
      read(first, column, copy.values(), column * rows + first, rows - first);
    }
    return copy;
  }

  private void checkShape(Matrix source) {
    if (source.rows() != rows || source.columns() != columns) {
      throw new IllegalArgumentException("The matrix and the panel differ in shape");
    }
  }

  private int run(int row, int column, int length) {
    if (transposed) {
      throw new IllegalStateException("The columns of a transposed panel are not contiguous");
    }
    Objects.checkFromIndexSize(row, length, rows);
    return index(row, Objects.checkIndex(column, columns));
  }

  private int index(int row, int column) {
    return offset + (transposed ? row * stride + column : column * stride + row);
  }
}
