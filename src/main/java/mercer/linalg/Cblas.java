package mercer.linalg;

import java.nio.DoubleBuffer;

/**
 * The C routines behind {@link OpenBlas}, on column-major matrices at native addresses. It is
 * public because its implementation lives in another class loader, {@link BundleLoader}.
 */
public interface Cblas {
  /** The address of new memory, or 0 if there is none. */
  long malloc(long bytes);

  void free(long address);

  DoubleBuffer view(long address, int doubles);

  void gemm(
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
      int strideC);

  /** Writes the lower triangle. */
  void syrk(
      boolean transpose,
      int n,
      int k,
      double alpha,
      long a,
      int strideA,
      double beta,
      long c,
      int strideC);

  /** {@code dtrsm} if {@code solve}, else {@code dtrmm}, with a lower triangle. */
  void triangular(
      boolean solve,
      boolean left,
      boolean transpose,
      int m,
      int n,
      long t,
      int strideT,
      long b,
      int strideB);
}
