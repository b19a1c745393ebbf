package mercer.approx;

import java.io.Serializable;
import java.util.stream.IntStream;
import mercer.data.Inputs;
import mercer.kernel.Kernel;
import mercer.kernel.PreparedInputs;
import mercer.linalg.Dense;
import mercer.linalg.Matrix;
import mercer.linalg.Panel;
import mercer.linalg.Scratch;

/**
 * Inducing inputs in the order in which they were chosen, so that any first few are a choice too.
 *
 * @param root the Cholesky factor L of their Gram matrix
 */
public record InducingPoints(Kernel kernel, Inputs inputs, Matrix root) implements Serializable {
  int size() {
    return root.rows();
  }

  InducingPoints first(int count) {
    int[] kept = IntStream.range(0, count).toArray();
    return count == size()
        ? this
        : new InducingPoints(kernel, inputs.slice(0, count), root.select(kept));
  }

  /** Writes batches of rows as features. It lasts as long as {@code scratch}. */
  Features features(Scratch scratch) {
    return new Features(kernel, new PreparedInputs(kernel, inputs), scratch.copyOfLower(root));
  }

  /** The whitened features L⁻¹ k(inducing, x), whose weights have a standard normal prior. */
  record Features(Kernel kernel, PreparedInputs points, Panel root) {
    /** Writes a row of features for each row of the batch, and returns each one's k(x, x). */
    double[] write(Inputs batch, Panel out) {
      PreparedInputs rows = new PreparedInputs(kernel, batch);
      rows.cross(points, PreparedInputs.writingTo(out));
      Dense.SERIAL.solve(root, out.transpose());
      return rows.diagonal();
    }
  }
}
