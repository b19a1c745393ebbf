package mercer.ml;

import java.io.IOException;
import java.io.Serializable;
import mercer.cluster.Shared;
import mercer.cluster.TaskCores;
import mercer.exact.DriverSolver;
import mercer.exact.ExactFit;
import mercer.exact.Posterior;
import mercer.exact.Whitening;
import mercer.frame.Predictor;
import mercer.linalg.Workers;
import mercer.store.FactorStore;
import mercer.store.Fitted;
import mercer.store.ModelStore;
import org.apache.spark.SparkContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * What a model's copies, and the DataFrames made from them, have in common. The factor is only a
 * cache: it is read when a variance first needs it, and computed again if it cannot be.
 */
final class FittedState implements Serializable {
  private static final long serialVersionUID = 1L;

  private record Shipment(SparkContext context, Predictor mean, Predictor full) {}

  private final Fitted fitted;
  private final Posterior posterior;
  private final transient @Nullable FactorStore stored;
  private transient volatile @Nullable Whitening whitening;
  private transient @Nullable Shipment shipment;

  private FittedState(Fitted fitted, @Nullable Whitening whitening, @Nullable FactorStore stored) {
    this.fitted = fitted;
    this.posterior = fitted.fit().posterior();
    this.whitening = whitening;
    this.stored = stored;
  }

  static FittedState of(Fitted fitted, Whitening whitening) {
    return new FittedState(fitted, whitening, null);
  }

  static FittedState of(ModelStore.Loaded loaded) {
    return new FittedState(loaded.fitted(), null, loaded.factor());
  }

  Fitted fitted() {
    return fitted;
  }

  Posterior posterior() {
    return posterior;
  }

  /** What a new observation adds to the latent variance. */
  double noise() {
    return fitted.fit().hyperparameters().noiseVariance() + fitted.fit().jitter();
  }

  Whitening whitening() {
    Whitening known = whitening;
    return known != null ? known : restoreWhitening();
  }

  /** The predictors of one application, so that nothing is broadcast twice. */
  synchronized Predictor predictor(SparkContext context, boolean withVariance) {
    if (shipment == null || shipment.context() != context) {
      Shared<Posterior> shared = new Shared<>(context, () -> posterior);
      TaskCores cores = TaskCores.of(context);
      // Several rounds to a batch make a short last batch, which reads the whole factor, rare.
      int batchRows = 4 * cores.cores() * posterior.queriesPerThread();
      Shared<Whitening> factor =
          new Shared<>(
              context,
              () -> {
                Capacity.checkExecutors(context, fitted.fit().rows().rows());
                return whitening();
              });
      shipment =
          new Shipment(
              context,
              new SharedPredictor(shared, null, noise(), cores, batchRows),
              new SharedPredictor(shared, factor, noise(), cores, batchRows));
    }
    return withVariance ? shipment.full() : shipment.mean();
  }

  private synchronized Whitening restoreWhitening() {
    Whitening restored = whitening;
    if (restored == null) {
      restored = readOrRecompute();
      whitening = restored;
    }
    return restored;
  }

  private Whitening readOrRecompute() {
    ExactFit fit = fitted.fit();
    if (fit.rows().rows() > Capacity.driverRows()) {
      throw Capacity.tooManyForDriver(Integer.toString(fit.rows().rows()));
    }
    Workers workers = new Workers(Runtime.getRuntime().availableProcessors());
    if (stored != null) {
      try {
        return DriverSolver.whitening(fit, stored.read(workers));
      } catch (IOException e) {
        LoggerFactory.getLogger(FittedState.class)
            .warn(
                "Computing the factor again, since the saved one cannot be read: {}",
                e.getMessage());
      }
    }
    return new DriverSolver(workers, done -> {}).whitening(fit);
  }
}
