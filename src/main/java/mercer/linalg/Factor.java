package mercer.linalg;

import java.util.function.Consumer;

/** An immutable lower-triangular Cholesky factor L. */
public interface Factor {

  Tiling tiling();

  /** A copy of the diagonal of L. */
  double[] diagonal();

  /** Replaces B by L⁻¹ B. */
  void solve(Panel b);

  /** Replaces B by L'⁻¹ B. */
  void solveTransposed(Panel b);

  /** Lets {@code solves} work on the columns of B, in parts if threads can share this factor. */
  default void inParts(Panel b, Workers workers, Consumer<Panel> solves) {
    solves.accept(b);
  }

  /** How many right-hand sides a thread should solve at once, since each solve reads all of L. */
  int batchColumns();

  /** Frees what the garbage collector cannot. Later use is right, but may be slow. */
  default void release() {}
}
