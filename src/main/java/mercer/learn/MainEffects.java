package mercer.learn;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import mercer.data.InputType;
import mercer.data.Numbers;
import mercer.data.Observations;
import mercer.linalg.Vectors;

/**
 * Finds the inputs that move the label on their own, by the label's means in a few bins of each.
 * Among many inputs every length starts long, where the evidence's gradient shows only straight
 * lines: an effect that rises and falls would never be found by descent.
 */
final class MainEffects {
  private static final int BINS = 6;
  private static final double BINS_PER_DEVIATION = 1.75;
  private static final int MAX_ROWS = 4000;
  private static final int MAX_OUTPUTS = 8;
  private static final int MAX_FOUND = 32;

  private final List<Integer> inputs;
  private final byte[][] bins;

  private MainEffects(Set<Integer> candidates, Observations rows) {
    inputs =
        rows.inputs().schema().where(InputType::isQuantity).stream()
            .filter(candidates::contains)
            .toList();
    bins = inputs.stream().map(input -> bin(rows.inputs().numbers(input))).toArray(byte[][]::new);
  }

  /** The candidates whose effects stand out in these shuffled rows. */
  static Set<Integer> among(Set<Integer> candidates, Observations rows) {
    Observations sample = rows.first(MAX_ROWS);
    MainEffects effects = new MainEffects(candidates, sample);
    return IntStream.range(0, Math.min(MAX_OUTPUTS, sample.targets().columns()))
        .mapToObj(output -> effects.on(new Numbers(sample.targets().column(output))))
        .flatMap(List::stream)
        .collect(Collectors.toSet());
  }

  /**
   * Each effect is taken out before the next is sought, so that echoes of an input do not count.
   */
  private List<Integer> on(Numbers labels) {
    double[] residuals = labels.less(labels.mean());
    // Chance takes a chi-squared variable past this for less than one input (Laurent and Massart).
    double log = Math.log(inputs.size());
    double threshold = BINS - 1 + 2 * Math.sqrt((BINS - 1) * log) + 2 * log;
    List<Integer> found = new ArrayList<>();
    while (found.size() < MAX_FOUND) {
      double most = threshold * Math.pow(new Numbers(residuals).spread(), 2);
      int best = -1;
      for (int k = 0; k < bins.length; k++) {
        double[] effect = effect(bins[k], residuals);
        double explained = Vectors.dot(effect, 0, effect, 0, effect.length);
        if (explained > most && !found.contains(inputs.get(k))) {
          most = explained;
          best = k;
        }
      }
      if (best < 0) {
        break;
      }
      found.add(inputs.get(best));
      Vectors.addScaled(-1, effect(bins[best], residuals), residuals, 0, residuals.length);
    }
    return found;
  }

  /** For each row, the mean of its bin. */
  private static double[] effect(byte[] bin, double[] residuals) {
    double[] sums = new double[BINS];
    int[] counts = new int[BINS];
    for (int row = 0; row < bin.length; row++) {
      sums[bin[row]] += residuals[row];
      counts[bin[row]]++;
    }
    double[] effect = new double[bin.length];
    for (int row = 0; row < bin.length; row++) {
      effect[row] = sums[bin[row]] / counts[bin[row]];
    }
    return effect;
  }

  private static byte[] bin(Numbers input) {
    double[] gaps = input.less(input.mean());
    double width = input.scale() / BINS_PER_DEVIATION;
    byte[] bins = new byte[gaps.length];
    for (int row = 0; row < bins.length; row++) {
      bins[row] = (byte) Math.max(0, Math.min(BINS - 1, gaps[row] / width + BINS / 2.0));
    }
    return bins;
  }
}
