package mercer.ml;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import mercer.approx.ApproximateFit;
import mercer.approx.Cells;
import mercer.approx.NeighbourPosterior;
import mercer.cluster.ShelvedCells;
import mercer.data.Inputs;
import mercer.data.Schema;
import mercer.exact.Posterior;
import mercer.frame.Predictor;
import mercer.linalg.Workers;
import mercer.store.Approximated;
import mercer.store.ApproximationStore;
import mercer.store.Bundle;
import org.apache.hadoop.fs.Path;
import org.apache.spark.SparkContext;

/** A model of neighbours or of inducing points. */
final class ApproximateState implements SingleState {
  private static final long serialVersionUID = 1L;

  private final Approximated fitted;
  private final Broadcasting<ApproximateFit> shared;

  ApproximateState(Approximated fitted) {
    this.fitted = fitted;
    shared = new Broadcasting<>(fitted.fit());
  }

  @Override
  public Predictor predictor(SparkContext context, boolean withVariance) {
    Predictor held =
        shared.predictor(
            context, (fit, batch, workers) -> predict(fit, batch, withVariance, workers));
    return cells().orElse(null) instanceof ShelvedCells cells
        ? new Fetching(held, cells.shelf())
        : held;
  }

  @Override
  public Predictor.Predictions predict(Inputs batch, boolean withVariance, Workers workers) {
    return predict(fitted.fit(), batch, withVariance, workers);
  }

  private static Predictor.Predictions predict(
      ApproximateFit fit, Inputs batch, boolean withVariance, Workers workers) {
    Posterior.Scores scores = fit.score(batch, withVariance, workers);
    return new Predictor.Predictions(scores.means(), scores.latentVariances(), fit.noise());
  }

  @Override
  public GaussianProcessSummary summary() {
    return GaussianProcessSummary.of(fitted);
  }

  @Override
  public void release() {
    shared.release();
    cells().ifPresent(Cells::release);
  }

  @Override
  public Bundle pack() {
    return ApproximationStore.pack(fitted);
  }

  @Override
  public void write(Path folder, SparkContext context) throws IOException {
    ApproximationStore.write(folder, context.hadoopConfiguration(), fitted);
  }

  @Override
  public Schema inputs() {
    return fitted.fit().inputs();
  }

  @Override
  public List<Integer> widths() {
    return fitted.widths();
  }

  private Optional<Cells> cells() {
    return fitted.fit().posterior() instanceof NeighbourPosterior posterior
        ? Optional.of(posterior.index().cells())
        : Optional.empty();
  }
}
