package mercer.frame;

import java.io.Serializable;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntToDoubleFunction;
import mercer.data.Inputs;
import mercer.linalg.Matrix;

/** A fitted model as tasks see it. */
public interface Predictor extends Serializable {
  /**
   * Results, with a row for each query.
   *
   * @param means NaN for a row whose group has no model
   * @param latentVariances no columns if this predictor computes the mean alone
   * @param noise what a new observation at each row adds to the latent variance
   * @param others the outputs that do not follow from those
   */
  record Predictions(
      Matrix means, Matrix latentVariances, IntToDoubleFunction noise, Map<Output, Matrix> others) {
    public Predictions(Matrix means, Matrix latentVariances, double noise) {
      this(means, latentVariances, row -> noise, Map.of());
    }

    public static Predictions ofMeans(Matrix means) {
      return new Predictions(means, new Matrix(means.rows(), 0), 0);
    }

    public Predictions with(Map<Output, Matrix> outputs) {
      return new Predictions(means, latentVariances, noise, outputs);
    }

    Matrix other(Output output) {
      return Objects.requireNonNull(others.get(output));
    }
  }

  /** Called on the driver before a job that will use this predictor. */
  void ship();

  /** The batch size at which it is fastest. */
  int batchRows();

  Predictions predict(Inputs batch);
}
