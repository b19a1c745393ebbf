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

/** The one class that sees JavaCPP. It links only when {@link BundleLoader} defines it. */
public final class BundledCblas implements Cblas {
  public BundledCblas() {
    // The thread count is process-wide, and in local mode the driver and its tasks are one process.
    openblas_nolapack.blas_set_num_threads(1);
  }

  @Override
  public long malloc(long bytes) {
    // Plain malloc: JavaCPP's own allocation fails once the process outgrows a multiple of -Xmx.
    Pointer memory = Pointer.malloc(bytes);
    return memory == null ? 0 : memory.address();
  }

  @Override
  public void free(long address) {
    Pointer.free(new At(address));
  }

  @Override
  public DoubleBuffer view(long address, int doubles) {
    return new At(address).capacity(doubles).asBuffer();
  }

  @Override
  public void gemm(
      boolean transposeA,
      boolean transposeB,
      int m,
      int n,
      int k,
      double alpha,
      long a,
      int strideA,
      long b,
      int strideB,
      double beta,
      long c,
      int strideC) {
    openblas_nolapack.cblas_dgemm(
        CblasColMajor,
        flag(transposeA),
        flag(transposeB),
        m,
        n,
        k,
        alpha,
        new At(a),
        strideA,
        new At(b),
        strideB,
        beta,
        new At(c),
        strideC);
  }

  @Override
  public void syrk(
      boolean transpose,
      int n,
      int k,
      double alpha,
      long a,
      int strideA,
      double beta,
      long c,
      int strideC) {
    openblas_nolapack.cblas_dsyrk(
        CblasColMajor,
        CblasLower,
        flag(transpose),
        n,
        k,
        alpha,
        new At(a),
        strideA,
        beta,
        new At(c),
        strideC);
  }

  @Override
  public void triangular(
      boolean solve,
      boolean left,
      boolean transpose,
      int m,
      int n,
      long t,
      int strideT,
      long b,
      int strideB) {
    int side = left ? CblasLeft : CblasRight;
    if (solve) {
      openblas_nolapack.cblas_dtrsm(
          CblasColMajor,
          side,
          CblasLower,
          flag(transpose),
          CblasNonUnit,
          m,
          n,
          1,
          new At(t),
          strideT,
          new At(b),
          strideB);
    } else {
      openblas_nolapack.cblas_dtrmm(
          CblasColMajor,
          side,
          CblasLower,
          flag(transpose),
          CblasNonUnit,
          m,
          n,
          1,
          new At(t),
          strideT,
          new At(b),
          strideB);
    }
  }

  private static int flag(boolean transpose) {
    return transpose ? CblasTrans : CblasNoTrans;
  }

  private static final class At extends DoublePointer {
    At(long address) {
      this.address = address;
    }
  }
}
