package mercer.learn;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import mercer.data.InputType;
import mercer.data.Numbers;
import mercer.data.Observations;
import mercer.linalg.Workers;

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

  /** Relative differences below this must not decide anything, since they change with the units. */
  private static final double ROUND_OFF = 1e-6;

  private final List<Integer> inputs;
  private final byte[][] bins;
  private final double[] weights;

  private MainEffects(Set<Integer> candidates, Observations rows) {
    inputs =
        rows.inputs().schema().where(InputType::isQuantity).stream()
            .filter(candidates::contains)
            .toList();
    weights = rows.weights().values();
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
    takeOut(new byte[residuals.length], residuals);
    // Chance takes a chi-squared variable past this for less than one input (Laurent and Massart).
    double log = Math.log(inputs.size());
    double threshold = BINS - 1 + 2 * Math.sqrt((BINS - 1) * log) + 2 * log;
    double least = ROUND_OFF * variance(residuals);
    List<Integer> found = new ArrayList<>();
    while (found.size() < MAX_FOUND) {
      Workers.checkCancelled();
      double most = threshold * Math.max(least, variance(residuals));
      int best = -1;
      for (int k = 0; k < bins.length; k++) {
        double explained = new Totals(bins[k], residuals).explained();
        if (explained > (1 + ROUND_OFF) * most && !found.contains(inputs.get(k))) {
          most = explained;
          best = k;
        }
      }
      if (best < 0) {
        break;
      }
      found.add(inputs.get(best));
      takeOut(bins[best], residuals);
    }
    return found;
  }

  /** That of a row of weight 1. */
  private double variance(double[] residuals) {
    return IntStream.range(0, residuals.length)
        .mapToDouble(row -> weights[row] * residuals[row] * residuals[row])
        .average()
        .orElseThrow();
  }

  /** Subtracts from each row the mean of its bin. */
  private void takeOut(byte[] bin, double[] residuals) {
    Totals totals = new Totals(bin, residuals);
    for (int row = 0; row < bin.length; row++) {
      residuals[row] -= totals.mean(bin[row]);
    }
  }

  private final class Totals {
    private final double[] sums = new double[BINS];
    private final double[] masses = new double[BINS];

    Totals(byte[] bin, double[] residuals) {
      for (int row = 0; row < bin.length; row++) {
        sums[bin[row]] += weights[row] * residuals[row];
        masses[bin[row]] += weights[row];
      }
    }

    double mean(int bin) {
      return masses[bin] > 0 ? sums[bin] / masses[bin] : 0;
    }

    /** The sum of squares that the means explain. */
    double explained() {
      return IntStream.range(0, BINS).mapToDouble(bin -> sums[bin] * mean(bin)).sum();
    }
  }

  private static byte[] bin(Numbers input) {
    double[] gaps = input.less(input.mean());
    double width = input.scale() / BINS_PER_DEVIATION;
    byte[] bins = new byte[gaps.length];
    for (int row = 0; row < bins.length; row++) {
      bins[row] =
          (byte) Math.max(0, Math.min(BINS - 1, gaps[row] / width + BINS / 2.0 + ROUND_OFF));
    }
    return bins;
  }
}
