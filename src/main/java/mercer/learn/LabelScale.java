package mercer.learn;

import mercer.data.MeanBasis;
import mercer.data.MeanFunction;
import mercer.data.Numbers;
import mercer.data.Observations;
import mercer.linalg.Matrix;
import mercer.linalg.Vectors;

/**
 * How large the labels are, once their trend is gone. Both numbers are positive.
 *
 * @param signal the variance for the kernel to explain, which includes the labels' offset if no
 *     mean function does
 * @param variation the shared noise at which a typical row would be all noise
 */
record LabelScale(double signal, double variation) {
  /** The targets less any slopes and curves of the mean function. */
  static Matrix detrended(Observations rows, MeanFunction mean) {
    boolean sloped = mean == MeanFunction.LINEAR || mean == MeanFunction.QUADRATIC;
    return sloped
        ? MeanBasis.of(mean, rows.inputs()).residuals(rows.inputs(), rows.targets())
        : rows.targets();
  }

  static LabelScale of(Observations rows, MeanFunction mean) {
    Matrix targets = detrended(rows, mean);
    int outputs = targets.columns();
    double[] signals = new double[outputs];
    double[] variations = new double[outputs];
    for (int output = 0; output < outputs; output++) {
      Numbers labels = new Numbers(targets.column(output));
      variations[output] = Math.pow(labels.scale(), 2);
      signals[output] =
          variations[output] + (mean == MeanFunction.ZERO ? Math.pow(labels.mean(), 2) : 0);
    }
    return new LabelScale(Vectors.mean(signals), Vectors.mean(variations) * rows.weights().mean());
  }
}
