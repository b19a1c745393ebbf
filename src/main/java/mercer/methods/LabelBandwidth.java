package mercer.methods;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import mercer.data.Numbers;
import mercer.data.Observations;
import mercer.kernel.Kernel;

/** Chooses the width of a {@link Smoother}'s components along the label. */
public final class LabelBandwidth {
  private LabelBandwidth() {}

  /**
   * The label bandwidth with the best leave-one-out density, on the first of some shuffled rows.
   */
  public static double of(Kernel kernel, Observations rows) {
    double scale = new Numbers(rows.targets().values()).bulkScale();
    double[] widths =
        IntStream.range(0, 36).mapToDouble(k -> scale * Math.pow(2, -k / 2.0)).toArray();
    double[] scores = new double[widths.length];
    Smoother smoother = new Smoother(kernel, List.of(() -> rows), 0, 0);
    for (int row = 0; row < Math.min(rows.rows(), Math.max(40, 500_000 / rows.rows())); row++) {
      int own = row;
      double[] densities = new double[widths.length];
      double[] total = {0};
      smoother.weigh(
          rows.inputs().slice(own, own + 1),
          (part, top, kernels, count) -> {
            for (int i = 0; i < count; i++) {
              double weight = top + i == own ? 0 : kernels[i] * part.weights().values()[top + i];
              double gap = part.targets().get(top + i, 0) - part.targets().get(own, 0);
              total[0] += weight;
              for (int k = 0;
                  weight > 1e-8 * total[0] && k < widths.length && Math.abs(gap) < 8 * widths[k];
                  k++) {
                densities[k] +=
                    weight * Math.exp(-Math.pow(gap / widths[k], 2) / 2) * scale / widths[k];
              }
            }
          });
      // The floor keeps one outlier from setting the width.
      Arrays.setAll(
          scores,
          k ->
              scores[k]
                  + rows.weights().values()[own]
                      * Math.log(densities[k] / Math.max(total[0], Double.MIN_NORMAL) + 1e-4));
    }
    return widths[
        IntStream.range(0, widths.length)
            .boxed()
            .max(Comparator.comparingDouble(k -> scores[k]))
            .orElseThrow()];
  }
}
