package mercer.ml;

import java.io.IOException;
import mercer.data.Inputs;
import mercer.frame.Predictor;
import mercer.linalg.Workers;
import mercer.store.ApproximationStore;
import mercer.store.Bundle;
import mercer.store.Fitted;
import mercer.store.ModelStore;
import org.apache.spark.SparkContext;

/** One fitted Gaussian process. */
interface SingleState extends ProcessState {
  /** The inverse of {@link #pack}. */
  static SingleState unpack(Bundle bundle) throws IOException {
    if (ApproximationStore.reads(bundle.solver())) {
      return new ApproximateState(ApproximationStore.unpack(bundle, null));
    }
    Fitted fitted = ModelStore.unpack(bundle);
    return new FittedState(fitted, new FactorCache(fitted.fit()));
  }

  /** For tasks. */
  Predictor predictor(SparkContext context, boolean withVariance);

  /** Scores a batch from the calling thread. */
  Predictor.Predictions predict(Inputs batch, boolean withVariance, Workers workers);

  /** All of a state that lies in one process, but its factor. */
  Bundle pack();
}
