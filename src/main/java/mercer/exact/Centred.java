package mercer.exact;

import java.util.Arrays;
import mercer.data.MeanBasis;
import mercer.data.Numbers;
import mercer.linalg.Matrix;

/**
 * Targets less their means, where the basis has a constant to take the means back. This changes no
 * result, but keeps labels far from zero from losing digits in the solves.
 */
record Centred(Matrix targets, Numbers offsets) {
  static Centred of(Matrix targets, MeanBasis basis) {
    double[] offsets = new double[targets.columns()];
    if (basis.size() > 0) {
      Arrays.setAll(offsets, output -> new Numbers(targets.column(output)).mean());
    }
    double[] values = new double[targets.values().length];
    Arrays.setAll(values, i -> targets.values()[i] - offsets[i / targets.rows()]);
    return new Centred(new Matrix(targets.rows(), targets.columns(), values), new Numbers(offsets));
  }
}
