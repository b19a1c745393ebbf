package mercer.learn;

import mercer.data.MeanFunction;
import mercer.data.Numbers;
import mercer.data.Observations;
import mercer.linalg.Vectors;

/**
 * How large the labels are. Both numbers are positive.
 *
 * @param signal the variance for the kernel to explain, which includes the labels' offset if no
 *     mean function does
 * @param variation the variance about the labels' mean
 */
record LabelScale(double signal, double variation) {
  static LabelScale of(Observations rows, MeanFunction mean) {
    int outputs = rows.targets().columns();
    double[] signals = new double[outputs];
    double[] variations = new double[outputs];
    for (int output = 0; output < outputs; output++) {
      Numbers labels = new Numbers(rows.targets().column(output));
      variations[output] = Math.pow(labels.scale(), 2);
      signals[output] =
          variations[output] + (mean == MeanFunction.ZERO ? Math.pow(labels.mean(), 2) : 0);
    }
    return new LabelScale(Vectors.mean(signals), Vectors.mean(variations));
  }
}
