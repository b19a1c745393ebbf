package mercer.exact;

import java.io.Serializable;
import java.util.Arrays;
import mercer.data.Inputs;
import mercer.data.MeanBasis;
import mercer.data.MeanFunction;
import mercer.data.Observations;
import mercer.kernel.Kernel;
import mercer.linalg.Matrix;
import mercer.linalg.Workers;

/**
 * How the shared noise varies with the inputs.
 *
 * @param logarithm that of the factor on it, as a sum of kernels and a constant
 * @param margin what new rows get besides
 */
public record NoiseField(Posterior logarithm, Margin margin) implements Serializable {

  /**
   * A field fits its own rows better than it will new ones, so there its factor f becomes scale f +
   * floor.
   */
  public record Margin(double scale, double floor) implements Serializable {
    public static final Margin NONE = new Margin(1, 0);
  }

  public static NoiseField of(
      Kernel kernel, Inputs centres, Matrix duals, double offset, Margin margin) {
    return new NoiseField(
        new Posterior(
            kernel,
            centres,
            duals,
            MeanBasis.of(MeanFunction.CONSTANT, centres),
            Matrix.ofColumn(new double[] {offset})),
        margin);
  }

  public double offset() {
    return logarithm.coefficients().get(0, 0);
  }

  /** The factor at each row. */
  public double[] at(Inputs rows, Workers workers) {
    return Arrays.stream(logarithm.score(rows, null, workers).means().values())
        .map(Math::exp)
        .toArray();
  }

  /**
   * The derivatives of the factor's logarithm, with a row for each row and a column for each input.
   */
  public Matrix logSlopes(Inputs rows, Workers workers) {
    return Slopes.of(new ExactProcess(logarithm, null, null, true), 1, rows, false, workers)
        .means();
  }

  /** Rows on which a constant shared noise acts as the varying one would on these. */
  public Observations weigh(Observations rows, Workers workers) {
    return rows.withNoiseTimes(at(rows.inputs(), workers));
  }

  /** The inverse of {@link #weigh}. */
  public Observations unweigh(Observations rows, Workers workers) {
    return rows.withNoiseTimes(
        Arrays.stream(at(rows.inputs(), workers)).map(factor -> 1 / factor).toArray());
  }
}
