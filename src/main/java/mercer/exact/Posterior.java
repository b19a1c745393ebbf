package mercer.exact;

import java.io.Serializable;
import mercer.data.Inputs;
import mercer.data.MeanBasis;
import mercer.kernel.Kernel;
import mercer.kernel.PreparedInputs;
import mercer.linalg.Matrix;
import mercer.linalg.Panel;
import mercer.linalg.Scratch;
import mercer.linalg.Vectors;
import mercer.linalg.Workers;
import org.jspecify.annotations.Nullable;

/**
 * The immutable posterior of an exact fit, whose mean is k(x, training) duals + basis(x)
 * coefficients. It holds no factor: variances take a {@link Whitening}.
 */
public final class Posterior implements Serializable {
  private static final long serialVersionUID = 1L;

  /** How many queries a thread takes at a time for means alone. */
  public static final int MEAN_BATCH = 2048;

  private final Kernel kernel;
  private final Inputs training;
  private final Matrix duals;
  private final MeanBasis basis;
  private final Matrix coefficients;
  private transient volatile @Nullable PreparedInputs prepared;

  /**
   * Results for a batch.
   *
   * @param means a row for each query and a column for each output
   * @param latentVariances one column, or none if no whitening was given
   */
  public record Scores(Matrix means, Matrix latentVariances) implements Serializable {}

  public Posterior(
      Kernel kernel, Inputs training, Matrix duals, MeanBasis basis, Matrix coefficients) {
    this.kernel = kernel;
    this.training = training;
    this.duals = duals;
    this.basis = basis;
    this.coefficients = coefficients;
  }

  public Kernel kernel() {
    return kernel;
  }

  public Inputs training() {
    return training;
  }

  public Matrix duals() {
    return duals;
  }

  MeanBasis basis() {
    return basis;
  }

  public Matrix coefficients() {
    return coefficients;
  }

  /** Another function of the same kernels and basis. */
  public Posterior with(Matrix otherDuals, Matrix otherCoefficients) {
    Posterior other = new Posterior(kernel, training, otherDuals, basis, otherCoefficients);
    other.prepared = prepared;
    return other;
  }

  /** Scores a batch of any size. A row's results are the same in any batch, to round-off. */
  public Scores score(Inputs queries, @Nullable Whitening whitening, Workers workers) {
    int count = queries.rows();
    Scores scores =
        new Scores(
            new Matrix(count, duals.columns()), new Matrix(count, whitening == null ? 0 : 1));
    double flops =
        (double) count * training.rows() * (whitening == null ? 200 : 200 + training.rows());
    // Whole rounds, so that no thread is left with the last part alone.
    int threads = workers.parts(flops);
    int batch = whitening == null ? MEAN_BATCH : whitening.factor().batchColumns();
    int parts = threads * ((count - 1) / (threads * batch) + 1);
    int size = (count - 1) / parts + 1;
    workers.forEach(
        (count + size - 1) / size,
        part -> {
          int first = part * size;
          scorePart(queries.slice(first, Math.min(count, first + size)), whitening, scores, first);
        });
    return scores;
  }

  private void scorePart(Inputs queries, @Nullable Whitening whitening, Scores scores, int first) {
    PreparedInputs columns = new PreparedInputs(kernel, queries);
    Matrix terms = basis.at(queries);
    try (Summation summation = new Summation(duals, scores.means(), first, queries.rows())) {
      if (whitening == null) {
        prepared().cross(columns, summation);
      } else {
        double[] variances = variances(columns, terms, whitening, summation);
        System.arraycopy(variances, 0, scores.latentVariances().values(), first, variances.length);
      }
    }
    addTrend(terms, scores.means(), first);
  }

  private double[] variances(
      PreparedInputs columns, Matrix terms, Whitening whitening, Summation summation) {
    try (Scratch scratch = new Scratch()) {
      Panel cross = scratch.panel(training.rows(), columns.rows());
      PreparedInputs.Visitor writing = PreparedInputs.writingTo(cross);
      prepared()
          .cross(
              columns,
              (block, top, left) -> {
                summation.visit(block, top, left);
                writing.visit(block, top, left);
              });
      return whitening.latentVariances(columns.diagonal(), cross, terms);
    }
  }

  private void addTrend(Matrix terms, Matrix means, int first) {
    int count = terms.rows();
    for (int output = 0; output < duals.columns(); output++) {
      for (int term = 0; term < terms.columns(); term++) {
        Vectors.addScaled(
            coefficients.get(term, output),
            terms.values(),
            term * count,
            means.values(),
            output * means.rows() + first,
            count);
      }
    }
  }

  synchronized PreparedInputs prepared() {
    PreparedInputs rows = prepared;
    if (rows == null) {
      rows = new PreparedInputs(kernel, training);
      prepared = rows;
    }
    return rows;
  }
}
