package mercer.linalg;

import static org.bytedeco.openblas.global.openblas_nolapack.CblasColMajor;
import static org.bytedeco.openblas.global.openblas_nolapack.CblasLeft;
import static org.bytedeco.openblas.global.openblas_nolapack.CblasLower;
import static org.bytedeco.openblas.global.openblas_nolapack.CblasNoTrans;
import static org.bytedeco.openblas.global.openblas_nolapack.CblasNonUnit;
import static org.bytedeco.openblas.global.openblas_nolapack.CblasRight;
import static org.bytedeco.openblas.global.openblas_nolapack.CblasTrans;

import java.nio.DoubleBuffer;
import org.bytedeco.javacpp.DoublePointer;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.openblas.global.openblas_nolapack;

/** The bundled OpenBLAS, on off-heap memory: its overloads for Java arrays copy every operand. */
final class OpenBlas implements Blas {
  OpenBlas() {
    // The thread count is process-wide, and in local mode the driver and its tasks are one process.
    openblas_nolapack.blas_set_num_threads(1);
  }

  @Override
  public Memory allocate(int doubles) {
    // Plain malloc: JavaCPP's own allocation fails once the process outgrows a multiple of -Xmx.
    Pointer address = Pointer.malloc((long) (doubles + Scratch.LINE) * Double.BYTES);
    if (address == null) {
      throw new OutOfMemoryError("No native memory for " + doubles + " doubles of scratch");
    }
    return new OffHeap(new DoublePointer(address), doubles);
  }

  @Override
  public int triangularLeaf() {
    return 256;
  }

  @Override
  public void gemm(double alpha, Panel a, Panel b, double beta, Panel c) {
    openblas_nolapack.cblas_dgemm(
        CblasColMajor,
        flag(a),
        flag(b),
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
    openblas_nolapack.cblas_dsyrk(
        CblasColMajor,
        CblasLower,
        flag(a),
        c.rows(),
        a.columns(),
        alpha,
        start(a),
        a.stride,
        beta,
        start(c),
        c.stride);
  }

  @Override
  public void triangular(Triangular operation, boolean left, Panel t, Panel b) {
    int side = left ? CblasLeft : CblasRight;
    if (operation == Triangular.SOLVE) {
      openblas_nolapack.cblas_dtrsm(
          CblasColMajor,
          side,
          CblasLower,
          flag(t),
          CblasNonUnit,
          b.rows(),
          b.columns(),
          1,
          start(t),
          t.stride,
          start(b),
          b.stride);
    } else {
      openblas_nolapack.cblas_dtrmm(
          CblasColMajor,
          side,
          CblasLower,
          flag(t),
          CblasNonUnit,
          b.rows(),
          b.columns(),
          1,
          start(t),
          t.stride,
          start(b),
          b.stride);
    }
  }

  private static int flag(Panel panel) {
    return panel.transposed ? CblasTrans : CblasNoTrans;
  }

  private static DoublePointer start(Panel panel) {
    OffHeap memory = (OffHeap) panel.memory;
    return new DoublePointer(memory.pointer).position((long) memory.padding + panel.offset);
  }

  private static final class OffHeap implements Memory {
    private final DoublePointer pointer;
    private final DoubleBuffer buffer;

    /** The doubles before the first cache line. */
    private final int padding;

    OffHeap(DoublePointer pointer, int doubles) {
      this.pointer = pointer;
      padding = Math.floorMod(-pointer.address() / Double.BYTES, Scratch.LINE);
      buffer = pointer.capacity((long) padding + doubles).asBuffer().slice(padding, doubles);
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
      Pointer.free(pointer);
    }
  }
}
