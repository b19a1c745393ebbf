package mercer.methods;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalDouble;
import mercer.data.Column;
import mercer.data.InputType;
import mercer.data.Inputs;
import mercer.data.Numbers;
import mercer.data.Observations;
import mercer.kernel.Kernel;
import mercer.kernel.KernelBlocks;
import mercer.kernel.PreparedInputs;
import mercer.linalg.Matrix;
import mercer.linalg.Tiling;
import mercer.linalg.Vectors;
import mercer.linalg.Workers;

/**
 * The basis functions of an RBF network: a kernel about each centre, after a constant if they are
 * not normalised.
 */
public record Centres(Kernel kernel, Inputs points, boolean normalised, boolean intercept)
    implements Serializable {
  private static final int ROUNDS = 10;
  private static final int MAX_WIDTHS = 7;

  /**
   * Lloyd's k-means from the first rows, in the kernel's own distance. Inputs that have no mean
   * stay those of the first rows.
   */
  public static Inputs clustered(Kernel kernel, Observations rows, int count) {
    Inputs inputs = rows.inputs();
    PreparedInputs prepared = new PreparedInputs(kernel, inputs);
    Inputs centres = inputs.slice(0, count);
    for (int round = 0; round < ROUNDS; round++) {
      Workers.checkCancelled();
      int[] nearest = nearest(new PreparedInputs(kernel, centres), prepared);
      List<Column> columns = new ArrayList<>(centres.columns());
      for (int input : inputs.schema().where(InputType::isQuantity)) {
        double[] means = centres.numbers(input).values().clone();
        double[] totals = new double[count];
        for (int row = 0; row < nearest.length; row++) {
          double weight = rows.weights().values()[row];
          totals[nearest[row]] += weight;
          means[nearest[row]] +=
              weight
                  / totals[nearest[row]]
                  * (inputs.numbers(input).values()[row] - means[nearest[row]]);
        }
        columns.set(input, new Numbers(means));
      }
      centres = new Inputs(inputs.schema(), columns);
    }
    return centres;
  }

  private static int[] nearest(PreparedInputs centres, PreparedInputs rows) {
    int[] nearest = new int[rows.rows()];
    double[] best = Vectors.filled(rows.rows(), Double.NEGATIVE_INFINITY);
    centres.cross(
        rows,
        (block, top, left) -> {
          for (int j = 0; j < block.width(); j++) {
            double[] column = block.column(j);
            for (int i = 0; i < block.to(); i++) {
              if (column[i] > best[left + j]) {
                best[left + j] = column[i];
                nearest[left + j] = top + i;
              }
            }
          }
        });
    return nearest;
  }

  public int size() {
    return points.rows() + (intercept ? 1 : 0);
  }

  /** A row for each row of the batch, and a column for each function. */
  public Matrix at(Inputs batch) {
    int rows = batch.rows();
    double[] bumps =
        KernelBlocks.cross(
                kernel, batch, Tiling.ofSizes(rows), points, Tiling.ofSizes(points.rows()))
            .block(0, 0)
            .values();
    double[] totals = normalised ? new double[rows] : Vectors.filled(rows, 1);
    for (int centre = 0; normalised && centre < points.rows(); centre++) {
      Vectors.addScaled(1, bumps, centre * rows, totals, 0, rows);
    }
    double[] values = Vectors.filled(rows * size(), 1);
    for (int from = 0, to = intercept ? rows : 0; from < bumps.length; from += rows, to += rows) {
      for (int row = 0; row < rows; row++) {
        values[to + row] = bumps[from + row] / totals[row];
      }
    }
    return new Matrix(rows, size(), values);
  }

  /** The sums of a linear model on these functions, with more rows. */
  public LinearSums add(LinearSums sums, Observations batch) {
    return sums.plus(panel -> panel.load(at(batch.inputs())), batch);
  }

  /**
   * The posterior under a ridge penalty of {@code lambda}, or of the one with the best evidence.
   */
  public WeightPosterior posterior(LinearSums sums, OptionalDouble lambda) {
    WeightPrior prior = WeightPrior.independent(sums, new double[size()], intercept ? 1 : 0, false);
    // A little ridge stands in for none, since close centres are nearly dependent.
    return lambda.isEmpty()
        ? WeightPosterior.of(sums, prior, OptionalDouble.empty(), OptionalDouble.empty(), 30, 0.01)
        : WeightPosterior.of(
            sums,
            prior,
            OptionalDouble.of(
                Math.max(
                    lambda.getAsDouble(), 1e-22 * Math.pow(sums.root().norm(size() - 1, 0), 2))),
            OptionalDouble.of(1),
            0,
            0);
  }

  /**
   * The start with the best evidence, once each has doubled its lengths for as long as that pays.
   */
  public static Centres best(List<Centres> starts, Observations sample, Workers workers) {
    return Collections.max(
            workers.map(starts.size(), start -> starts.get(start).widened(sample)),
            Comparator.comparingDouble(Rated::evidence))
        .centres();
  }

  private record Rated(Centres centres, double evidence) {}

  private Rated widened(Observations sample) {
    Rated best = new Rated(this, Double.NEGATIVE_INFINITY);
    Centres current = this;
    for (int doubling = 0; doubling < MAX_WIDTHS; doubling++) {
      double evidence = current.evidence(sample);
      if (!(evidence > best.evidence + 1)) {
        break;
      }
      best = new Rated(current, evidence);
      current = new Centres(current.kernel.stretched(2, false), points, normalised, intercept);
    }
    return best;
  }

  private double evidence(Observations sample) {
    return posterior(add(LinearSums.empty(size()), sample), OptionalDouble.empty()).evidence();
  }
}
