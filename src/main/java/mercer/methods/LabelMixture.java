package mercer.methods;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleUnaryOperator;
import mercer.data.Hashes;
import mercer.data.Numbers;
import org.apache.commons.math3.analysis.solvers.BrentSolver;

/**
 * A mixture of normal distributions of one width, with rising means and weights that add up to 1.
 */
public record LabelMixture(Numbers means, Numbers weights, double width) {
  /**
   * Merges labels that are within this part of the width, which changes the density by 1e-5 or so.
   */
  static final class Builder {
    private static final double CELL = 1.0 / 64;

    private final double width;
    private final Map<Long, double[]> cells = new HashMap<>();

    Builder(double width) {
      this.width = width;
    }

    void add(double label, double weight) {
      // Whole doubles have poor hash codes.
      long place = Hashes.combine(0, Double.doubleToLongBits(Math.floor(label / width / CELL)));
      double[] cell = cells.computeIfAbsent(place, key -> new double[] {label, 0});
      cell[1] += weight;
      cell[0] += (label - cell[0]) * weight / cell[1];
    }

    LabelMixture build() {
      List<double[]> sorted =
          cells.values().stream().sorted(Comparator.comparingDouble(cell -> cell[0])).toList();
      double total = sorted.stream().mapToDouble(cell -> cell[1]).sum();
      return new LabelMixture(
          new Numbers(sorted.stream().mapToDouble(cell -> cell[0]).toArray()),
          new Numbers(sorted.stream().mapToDouble(cell -> cell[1] / total).toArray()),
          width);
    }
  }

  public double density(double label) {
    return sum(label, z -> Math.exp(-z * z / 2)) / (width * Math.sqrt(2 * Math.PI));
  }

  public double quantile(double probability) {
    double first = means.values()[0];
    double span = (means.values()[means.size() - 1] - first) / width;
    double steps =
        new BrentSolver(1e-8)
            .solve(
                1000,
                at -> sum(first + at * width, NormalTable::below) - probability,
                -9,
                span + 9);
    return first + steps * width;
  }

  private double sum(double label, DoubleUnaryOperator ofStandardised) {
    double inverse = 1 / width;
    double sum = 0;
    for (int k = 0; k < means.size(); k++) {
      sum +=
          weights.values()[k] * ofStandardised.applyAsDouble((label - means.values()[k]) * inverse);
    }
    return sum;
  }
}
