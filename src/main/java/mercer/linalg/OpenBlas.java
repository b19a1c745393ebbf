package mercer.linalg;

import java.nio.DoubleBuffer;

/** The bundled OpenBLAS, on off-heap memory: its overloads for Java arrays copy every operand. */
final class OpenBlas implements Blas {
  /** Small general products skip OpenBLAS's packing, so a whole square costs less than its half. */
  private static final int SMALL_ORDER = 64;

  private final Cblas cblas = BundleLoader.cblas();

  @Override
  public Memory allocate(int doubles) {
    long address = cblas.malloc((long) (doubles + Scratch.LINE) * Double.BYTES);
    if (address == 0) {
      throw new OutOfMemoryError("No native memory for " + doubles + " doubles of scratch");
    }
    return new OffHeap(address, doubles);
  }

  /** Its solve reaches half the rate of its products at best, and with AVX-512 a third. */
  @Override
  public int triangularLeaf(Triangular operation, int columns) {
    return operation == Triangular.SOLVE && columns >= 64 ? 32 : 256;
  }

  @Override
  public void gemm(double alpha, Panel a, Panel b, double beta, Panel c) {
    cblas.gemm(
        a.transposed,
        b.transposed,
        c.rows(),
        c.columns(),
        a.columns(),
        alpha,
        start(a),
        a.stride,
        start(b),
        b.stride,
        beta,
        start(c),
        c.stride);
  }

  @Override
  public void syrk(double alpha, Panel a, double beta, Panel c) {
    if (c.rows() <= SMALL_ORDER && a.columns() <= 2 * SMALL_ORDER) {
      gemm(alpha, a, a.transpose(), beta, c);
    } else {
      cblas.syrk(
          a.transposed, c.rows(), a.columns(), alpha, start(a), a.stride, beta, start(c), c.stride);
    }
  }

  @Override
  public void triangular(Triangular operation, boolean left, Panel t, Panel b) {
    cblas.triangular(
        operation == Triangular.SOLVE,
        left,
        t.transposed,
        b.rows(),
        b.columns(),
        start(t),
        t.stride,
        start(b),
        b.stride);
  }

  private static long start(Panel panel) {
    return ((OffHeap) panel.memory).firstLine + (long) panel.offset * Double.BYTES;
  }

  private final class OffHeap implements Memory {
    private final long address;

    /** The address of the first whole cache line, where the buffer starts. */
    private final long firstLine;

    private final DoubleBuffer buffer;

    OffHeap(long address, int doubles) {
      this.address = address;
      firstLine = address + Math.floorMod(-address, Scratch.LINE * Double.BYTES);
      buffer = cblas.view(firstLine, doubles);
    }

    @Override
    public int capacity() {
      return buffer.capacity();
    }

    @Override
    public void read(int offset, double[] target, int from, int length) {
      buffer.get(offset, target, from, length);
    }

    @Override
    public void write(int offset, double[] source, int from, int length) {
      buffer.put(offset, source, from, length);
    }

    @Override
    public void free() {
      cblas.free(address);
    }
  }
}
