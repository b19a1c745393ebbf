package mercer.linalg;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The four level-3 routines that all of Mercer's algebra rests on, and the memory that they work
 * in. Calls are single-threaded; parallelism comes from {@link Workers}. An output panel is never
 * transposed.
 */
interface Blas {
  /** The implementation of this process. */
  Blas INSTANCE = load();

  /** Storage that this implementation can compute on, addressed in doubles. */
  interface Memory {
    int capacity();

    void read(int offset, double[] target, int from, int length);

    void write(int offset, double[] source, int from, int length);

    void free();
  }

  /** What to do with a triangular matrix. */
  enum Triangular {
    SOLVE,
    MULTIPLY
  }

  Memory allocate(int doubles);

  /**
   * The order above which a triangular operation on this many columns is faster when split into
   * matrix products.
   */
  int triangularLeaf(Triangular operation, int columns);

  /** C = alpha A B + beta C. */
  void gemm(double alpha, Panel a, Panel b, double beta, Panel c);

  /** The lower triangle of C = alpha A A' + beta C. What lies above it becomes arbitrary. */
  void syrk(double alpha, Panel a, double beta, Panel c);

  /** Applies T or its inverse to B from the left or the right. T is stored as a lower triangle. */
  void triangular(Triangular operation, boolean left, Panel t, Panel b);

  private static Blas load() {
    Logger log = LoggerFactory.getLogger(Blas.class);
    try {
      Blas blas = new OpenBlas();
      log.info("Linear algebra runs on the bundled OpenBLAS");
      return blas;
    } catch (LinkageError e) {
      log.warn(
          "Linear algebra runs on portable Java, several times slower, because the bundled"
              + " OpenBLAS did not load: {}",
          e.toString());
      return new PortableBlas();
    }
  }
}
