package mercer.ml;

import mercer.cluster.Shared;
import mercer.cluster.TaskCores;
import mercer.data.Inputs;
import mercer.exact.Posterior;
import mercer.exact.Whitening;
import mercer.frame.Predictor;
import org.jspecify.annotations.Nullable;

/**
 * Scores with an exact posterior that each executor holds whole; with no whitening, means alone.
 */
record SharedPredictor(
    Shared<Posterior> posterior,
    @Nullable Shared<Whitening> whitening,
    double noise,
    TaskCores cores,
    int batchRows)
    implements Predictor {

  @Override
  public void ship() {
    posterior.ship();
    if (whitening != null) {
      whitening.ship();
    }
  }

  @Override
  public Predictions predict(Inputs batch) {
    Posterior.Scores scores =
        posterior.get().score(batch, whitening == null ? null : whitening.get(), cores.workers());
    return new Predictions(scores.means(), scores.latentVariances(), noise);
  }
}
