package mercer.ml;

import java.io.IOException;
import java.util.List;
import mercer.cluster.Shared;
import mercer.cluster.TaskCores;
import mercer.data.Inputs;
import mercer.data.Schema;
import mercer.exact.Posterior;
import mercer.exact.Whitening;
import mercer.frame.Predictor;
import mercer.linalg.Workers;
import mercer.store.Bundle;
import mercer.store.Fitted;
import mercer.store.ModelStore;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.SparkContext;
import org.jspecify.annotations.Nullable;

/** An exact fit, with its factor. */
final class FittedState implements SingleState {
  private static final long serialVersionUID = 1L;

  private final Fitted fitted;
  private final Posterior posterior;
  private final FactorCache factor;
  private transient volatile @Nullable Shipment shipment;

  FittedState(Fitted fitted, FactorCache factor) {
    this.fitted = fitted;
    this.posterior = fitted.fit().posterior();
    this.factor = factor;
  }

  static FittedState read(Path folder, Configuration hadoop) throws IOException {
    ModelStore.Loaded loaded = ModelStore.read(folder, hadoop);
    Fitted fitted = loaded.fitted();
    boolean distributed = fitted.solver().equals(Solvers.DISTRIBUTED);
    return new FittedState(fitted, new FactorCache(fitted.fit(), distributed, loaded.factor()));
  }

  @Override
  public void write(Path folder, SparkContext context) throws IOException {
    ModelStore.write(
        folder,
        context.hadoopConfiguration(),
        fitted,
        factor.tiling(),
        target -> factor.save(target, context));
  }

  @Override
  public Schema inputs() {
    return fitted.fit().rows().inputs().schema();
  }

  @Override
  public List<Integer> widths() {
    return fitted.widths();
  }

  @Override
  public GaussianProcessSummary summary() {
    return GaussianProcessSummary.of(fitted);
  }

  @Override
  public Bundle pack() {
    return ModelStore.pack(fitted, factor.tiling());
  }

  @Override
  public Predictor.Predictions predict(Inputs batch, boolean withVariance, Workers workers) {
    Posterior.Scores scores = posterior.score(batch, withVariance ? whitening() : null, workers);
    return new Predictor.Predictions(scores.means(), scores.latentVariances(), noise());
  }

  Fitted fitted() {
    return fitted;
  }

  Posterior posterior() {
    return posterior;
  }

  FactorCache factor() {
    return factor;
  }

  /** What a new observation adds to the latent variance. */
  double noise() {
    return fitted.fit().hyperparameters().noiseVariance() + fitted.fit().jitter();
  }

  /** For variances on the calling thread. */
  Whitening whitening() {
    return new Whitening(factor.here(), fitted.fit().whitenedBasis());
  }

  @Override
  public synchronized Predictor predictor(SparkContext context, boolean withVariance) {
    Shipment current = shipment;
    if (current == null || current.context != context) {
      current = new Shipment(context);
      shipment = current;
    }
    return withVariance ? current.full() : current.mean;
  }

  @Override
  public synchronized void release() {
    Shipment current = shipment;
    if (current != null) {
      current.release();
    }
    factor.release();
  }

  /** The predictors of one application, so that nothing is broadcast twice. */
  private final class Shipment {
    private final SparkContext context;
    private final SharedPredictor mean;
    private @Nullable SharedPredictor full;

    Shipment(SparkContext context) {
      this.context = context;
      mean =
          new SharedPredictor(
              new Shared<>(context, () -> posterior), null, noise(), TaskCores.of(context));
    }

    Predictor full() {
      if (full == null) {
        SharedPredictor.Variances variances =
            new SharedPredictor.Variances(
                factor.forTasks(context), new Shared<>(context, fitted.fit()::whitenedBasis));
        full = new SharedPredictor(mean.posterior(), variances, noise(), mean.cores());
      }
      return full;
    }

    void release() {
      (full == null ? mean : full).release();
    }
  }
}
