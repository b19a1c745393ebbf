package mercer.linalg;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A column-major matrix on the heap: a block, or a few long columns. Whoever creates one fills it,
 * and nobody writes to it once it is shared.
 */
public final class Matrix implements Serializable {
  private static final long serialVersionUID = 1L;

  private final int rows;
  private final int columns;
  private final double[] values;

  /** A matrix of zeros. */
  public Matrix(int rows, int columns) {
    this(rows, columns, new double[Math.multiplyExact(rows, columns)]);
  }

  /** Takes ownership of {@code values}. */
  public Matrix(int rows, int columns, double[] values) {
    if (values.length != (long) rows * columns) {
      throw new IllegalArgumentException(
          values.length + " values cannot fill a " + rows + " by " + columns + " matrix");
    }
    this.rows = rows;
    this.columns = columns;
    this.values = values;
  }

  /** One column; it takes ownership of {@code values}. */
  public static Matrix ofColumn(double[] values) {
    return new Matrix(values.length, 1, values);
  }

  public static Matrix identity(int order) {
    Matrix identity = new Matrix(order, order);
    IntStream.range(0, order).forEach(i -> identity.set(i, i, 1));
    return identity;
  }

  /** One or more matrices of the same height, each to the right of the one before. */
  public static Matrix beside(List<Matrix> parts) {
    Matrix whole = new Matrix(parts.get(0).rows, parts.stream().mapToInt(Matrix::columns).sum());
    int at = 0;
    for (Matrix part : parts) {
      System.arraycopy(part.values, 0, whole.values, at, part.values.length);
      at += part.values.length;
    }
    return whole;
  }

  /** One or more matrices of the same width, each below the one before. */
  public static Matrix stack(List<Matrix> parts) {
    Matrix whole = new Matrix(parts.stream().mapToInt(Matrix::rows).sum(), parts.get(0).columns);
    int top = 0;
    for (Matrix part : parts) {
      for (int j = 0; j < whole.columns; j++) {
        System.arraycopy(part.values, j * part.rows, whole.values, j * whole.rows + top, part.rows);
      }
      top += part.rows;
    }
    return whole;
  }

  public int rows() {
    return rows;
  }

  public int columns() {
    return columns;
  }

  /** The backing array, not a copy. */
  public double[] values() {
    return values;
  }

  public double get(int row, int column) {
    return values[column * rows + row];
  }

  public void set(int row, int column, double value) {
    values[column * rows + row] = value;
  }

  public void add(int row, int column, double value) {
    values[column * rows + row] += value;
  }

  /** A copy of one column. */
  public double[] column(int column) {
    return Arrays.copyOfRange(values, column * rows, (column + 1) * rows);
  }

  /** The largest difference of a square matrix from its transpose, over its largest entry. */
  public double asymmetry() {
    double[] mirrored = transposed().values;
    double gap = 0;
    double size = 0;
    for (int i = 0; i < values.length; i++) {
      gap = Math.max(gap, Math.abs(values[i] - mirrored[i]));
      size = Math.max(size, Math.abs(values[i]));
    }
    return gap == 0 ? 0 : gap / size;
  }

  /** A copy of the diagonal of a square matrix. */
  public double[] diagonal() {
    return IntStream.range(0, rows).mapToDouble(i -> get(i, i)).toArray();
  }

  /** The product with {@code right}. */
  public Matrix times(Matrix right) {
    if (columns == 0) {
      return new Matrix(rows, right.columns);
    }
    try (Scratch scratch = new Scratch()) {
      Panel product = scratch.panel(rows, right.columns);
      Dense.multiply(1, scratch.copyOf(this), scratch.copyOf(right), 0, product);
      return product.toMatrix();
    }
  }

  /** A copy of the given rows and the same columns of a square matrix. */
  public Matrix select(int[] indices) {
    Matrix selected = new Matrix(indices.length, indices.length);
    for (int column = 0; column < indices.length; column++) {
      for (int row = 0; row < indices.length; row++) {
        selected.set(row, column, get(indices[row], indices[column]));
      }
    }
    return selected;
  }

  /** The squared norm of each column. */
  public double[] squaredNorms() {
    try (Scratch scratch = new Scratch()) {
      return scratch.copyOf(this).squaredNorms();
    }
  }

  /** A copy with every entry multiplied. */
  public Matrix scaled(double factor) {
    double[] copy = values.clone();
    Vectors.scale(factor, copy, 0, copy.length);
    return new Matrix(rows, columns, copy);
  }

  /** The sum with a matrix of the same shape. */
  public Matrix plus(Matrix other) {
    double[] sum = values.clone();
    Vectors.addScaled(1, other.values, sum, 0, sum.length);
    return new Matrix(rows, columns, sum);
  }

  /** A transposed copy. */
  public Matrix transposed() {
    double[] moved = new double[values.length];
    for (int row = 0; row < rows; row++) {
      for (int column = 0; column < columns; column++) {
        moved[row * columns + column] = get(row, column);
      }
    }
    return new Matrix(columns, rows, moved);
  }

  /** A copy of the given rows, in the given order. */
  public Matrix selectRows(int[] indices) {
    Matrix selected = new Matrix(indices.length, columns);
    for (int column = 0; column < columns; column++) {
      for (int row = 0; row < indices.length; row++) {
        selected.set(row, column, get(indices[row], column));
      }
    }
    return selected;
  }
}
