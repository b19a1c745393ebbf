package mercer.linalg;

import dev.ludovic.netlib.blas.BLAS;
import dev.ludovic.netlib.blas.JavaBLAS;

/** The pure-Java BLAS that comes with Spark, for platforms where OpenBLAS does not load. */
final class PortableBlas implements Blas {
  private static final int LEAF = 32;

  private final BLAS blas = JavaBLAS.getInstance();

  @Override
  public Memory allocate(int doubles) {
    return new OnHeap(doubles);
  }

  @Override
  public int triangularLeaf(Triangular operation, int columns) {
    return LEAF;
  }

  @Override
  public void gemm(double alpha, Panel a, Panel b, double beta, Panel c) {
    blas.dgemm(
        flag(a),
        flag(b),
        c.rows(),
        c.columns(),
        a.columns(),
        alpha,
        array(a),
        a.offset,
        a.stride,
        array(b),
        b.offset,
        b.stride,
        beta,
        array(c),
        c.offset,
        c.stride);
  }

  @Override
  public void syrk(double alpha, Panel a, double beta, Panel c) {
    int order = c.rows();
    if (order <= LEAF) {
      blas.dsyrk(
          "L",
          flag(a),
          order,
          a.columns(),
          alpha,
          array(a),
          a.offset,
          a.stride,
          beta,
          array(c),
          c.offset,
          c.stride);
      return;
    }
    // Only this library's dgemm is tuned, so most of the work goes there.
    int half = order / 2;
    Panel top = a.rows(0, half);
    Panel bottom = a.rows(half, order);
    syrk(alpha, top, beta, c.square(0, half));
    gemm(alpha, bottom, top.transpose(), beta, c.rows(half, order).columns(0, half));
    syrk(alpha, bottom, beta, c.square(half, order));
  }

  @Override
  public void triangular(Triangular operation, boolean left, Panel t, Panel b) {
    String side = left ? "L" : "R";
    if (operation == Triangular.SOLVE) {
      blas.dtrsm(
          side,
          "L",
          flag(t),
          "N",
          b.rows(),
          b.columns(),
          1,
          array(t),
          t.offset,
          t.stride,
          array(b),
          b.offset,
          b.stride);
    } else {
      blas.dtrmm(
          side,
          "L",
          flag(t),
          "N",
          b.rows(),
          b.columns(),
          1,
          array(t),
          t.offset,
          t.stride,
          array(b),
          b.offset,
          b.stride);
    }
  }

  private static String flag(Panel panel) {
    return panel.transposed ? "T" : "N";
  }

  private static double[] array(Panel panel) {
    return ((OnHeap) panel.memory).values;
  }

  private static final class OnHeap implements Memory {
    private final double[] values;

    OnHeap(int doubles) {
      values = new double[doubles];
    }

    @Override
    public int capacity() {
      return values.length;
    }

    @Override
    public void read(int offset, double[] target, int from, int length) {
      System.arraycopy(values, offset, target, from, length);
    }

    @Override
    public void write(int offset, double[] source, int from, int length) {
      System.arraycopy(source, from, values, offset, length);
    }

    @Override
    public void free() {}
  }
}
