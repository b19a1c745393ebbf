package mercer.methods;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import mercer.data.Inputs;
import mercer.data.Observations;
import mercer.kernel.Kernel;
import mercer.kernel.PreparedInputs;
import mercer.linalg.Matrix;
import mercer.linalg.Vectors;
import mercer.linalg.Workers;

/**
 * Kernel averages of the labels: the Nadaraya-Watson model.
 *
 * @param parts the training rows, fetched a part at a time
 * @param centre a typical label, about which squares are summed
 */
public record Smoother(Kernel kernel, List<Part> parts, double centre, double labelBandwidth)
    implements Serializable {
  /**
   * Kernels stop falling near 1e-130, so below this they no longer tell near rows from far ones.
   */
  private static final double FAINT = 1e-90;

  private static final double STRETCH = 8;
  private static final int MAX_STRETCHES = 120;

  /** Some of the training rows. */
  public interface Part extends Serializable {
    Observations rows();
  }

  /**
   * Receives the weights of the rows from {@code top} of a part, for one query. They need not add
   * up to 1.
   */
  public interface Visitor {
    void visit(Observations part, int top, double[] kernels, int count);
  }

  /** A row for each query: its conditional mean, and its conditional variance. */
  public Matrix moments(Inputs queries, Workers workers) {
    double[][] sums = new double[queries.rows()][3];
    for (Part part : parts) {
      Observations rows = part.rows();
      PreparedInputs prepared = new PreparedInputs(kernel, rows.inputs());
      double[][] powers = powers(rows);
      workers.split(
          sums.length,
          200.0 * sums.length * rows.rows(),
          (from, to) ->
              prepared.cross(
                  new PreparedInputs(kernel, queries.slice(from, to)),
                  (block, top, left) -> {
                    for (int j = 0; j < block.width(); j++) {
                      add(powers, top, block.column(j), block.to(), sums[from + left + j]);
                    }
                  }));
    }
    Matrix moments = new Matrix(sums.length, 2);
    double[] scales = new PreparedInputs(kernel, queries).diagonal();
    for (int query = 0; query < sums.length; query++) {
      double[] sum = sums[query];
      if (!(sum[0] > FAINT * scales[query])) {
        Arrays.fill(sum, 0);
        weigh(
            queries.slice(query, query + 1),
            (part, top, kernels, count) ->
                add(
                    powers(part.select(IntStream.range(top, top + count).toArray())),
                    0,
                    kernels,
                    count,
                    sum));
      }
      double mean = sum[1] / sum[0];
      moments.set(query, 0, centre + mean);
      moments.set(
          query, 1, Math.max(0, sum[2] / sum[0] - mean * mean) + labelBandwidth * labelBandwidth);
    }
    return moments;
  }

  /**
   * Shows every row's kernel with one query, over the largest. Far from all rows it takes them at
   * longer lengths and raises them to the power that undoes that, which is exact for the Gaussian
   * and the exponential kernel.
   */
  public void weigh(Inputs query, Visitor visitor) {
    double scale = kernel.prepare(query).diagonal()[0];
    Kernel wider = kernel;
    double largest = largest(wider, query);
    int stretches = 0;
    for (; largest < FAINT * scale && stretches < MAX_STRETCHES; stretches++) {
      wider = wider.stretched(STRETCH, true);
      largest = largest(wider, query);
    }
    double gain =
        stretches == 0
            ? 1
            : Math.log(largest / scale)
                / Math.log(largest(wider.stretched(STRETCH, true), query) / scale);
    double power = gain > 1 && Double.isFinite(gain) ? Math.pow(gain, stretches) : 1;
    double peak = largest;
    each(
        wider,
        query,
        (part, top, kernels, count) -> {
          for (int i = 0; i < count; i++) {
            // A query that is like no row at all gets their plain average.
            kernels[i] =
                peak == 0 ? 1 : power == 1 ? kernels[i] / peak : Math.pow(kernels[i] / peak, power);
          }
          visitor.visit(part, top, kernels, count);
        });
  }

  /** The conditional distribution of the label at one query. */
  public LabelMixture distribution(Inputs query) {
    LabelMixture.Builder mixture = new LabelMixture.Builder(labelBandwidth);
    weigh(
        query,
        (part, top, kernels, count) -> {
          for (int i = 0; i < count; i++) {
            if (kernels[i] > 1e-14) {
              mixture.add(
                  part.targets().get(top + i, 0), kernels[i] * part.weights().values()[top + i]);
            }
          }
        });
    return mixture.build();
  }

  private double largest(Kernel which, Inputs query) {
    double[] largest = {0};
    each(
        which,
        query,
        (part, top, kernels, count) ->
            largest[0] = Math.max(largest[0], Arrays.stream(kernels, 0, count).max().orElse(0)));
    return largest[0];
  }

  private void each(Kernel which, Inputs query, Visitor visitor) {
    PreparedInputs one = new PreparedInputs(which, query);
    for (Part part : parts) {
      Observations rows = part.rows();
      new PreparedInputs(which, rows.inputs())
          .cross(one, (block, top, left) -> visitor.visit(rows, top, block.column(0), block.to()));
    }
  }

  /** Each row's weight, times the first three powers of its label. */
  private double[][] powers(Observations rows) {
    double[][] powers = {rows.weights().values(), new double[rows.rows()], new double[rows.rows()]};
    for (int power = 1; power < 3; power++) {
      double[] lower = powers[power - 1];
      Arrays.setAll(powers[power], row -> lower[row] * (rows.targets().get(row, 0) - centre));
    }
    return powers;
  }

  private static void add(double[][] powers, int top, double[] kernels, int count, double[] sums) {
    for (int power = 0; power < sums.length; power++) {
      sums[power] += Vectors.dot(kernels, 0, powers[power], top, count);
    }
  }
}
