package mercer.exact;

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
    Matrix centred = new Matrix(targets.rows(), targets.columns());
    for (int output = 0; output < offsets.length; output++) {
      Numbers labels = new Numbers(targets.column(output));
      offsets[output] = basis.size() > 0 ? labels.mean() : 0;
      System.arraycopy(
          labels.less(offsets[output]),
          0,
          centred.values(),
          output * targets.rows(),
          targets.rows());
    }
    return new Centred(centred, new Numbers(offsets));
  }
}
