package mercer.frame;

import java.io.Serializable;
import mercer.data.Inputs;
import mercer.linalg.Matrix;

/** A fitted model as tasks see it. */
public interface Predictor extends Serializable {
  /**
   * Results, with a row for each query.
   *
   * @param latentVariances no columns if this predictor computes the mean alone
   * @param noise what a new observation adds to the latent variance
   */
  record Predictions(Matrix means, Matrix latentVariances, double noise) {}

  /** Called on the driver before a job that will use this predictor. */
  void ship();

  /** The batch size at which it is fastest. */
  int batchRows();

  Predictions predict(Inputs batch);
}
