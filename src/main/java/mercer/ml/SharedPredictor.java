package mercer.ml;

import java.io.Serializable;
import mercer.cluster.Shared;
import mercer.cluster.SharedFactor;
import mercer.cluster.TaskCores;
import mercer.data.Observations;
import mercer.exact.ExactProcess;
import mercer.exact.LeftOut;
import mercer.exact.Posterior;
import mercer.exact.WhitenedBasis;
import mercer.exact.Whitening;
import mercer.frame.Predictor;
import org.jspecify.annotations.Nullable;

/** Scores with an exact posterior that each executor holds. Means never touch the factor. */
record SharedPredictor(
    Shared<Posterior> posterior,
    Shared<Scatter> scatter,
    @Nullable Variances variances,
    @Nullable Shared<LeftOut> table,
    Need need,
    TaskCores cores)
    implements Predictor {

  /** Several rounds to a batch make a short last batch, which reads the whole factor, rare. */
  private static final int ROUNDS = 4;

  /** What only variances need. */
  record Variances(SharedFactor factor, Shared<WhitenedBasis> basis) implements Serializable {}

  @Override
  public void ship() {
    posterior.ship();
    scatter.ship();
    if (table != null) {
      table.ship();
    }
    if (variances != null) {
      variances.basis().ship();
      variances.factor().ship();
    }
  }

  @Override
  public int batchRows() {
    int round = variances == null ? Posterior.MEAN_BATCH : variances.factor().get().batchColumns();
    long results =
        (long) scatter.get().scales().size()
            * (need.meanSlopes() ? posterior.get().training().schema().size() : 1);
    return Predictor.batchRows((long) ROUNDS * cores.cores() * round, results);
  }

  @Override
  public Predictions predict(Observations batch) {
    Whitening whitening =
        variances == null ? null : new Whitening(variances.factor().get(), variances.basis().get());
    return scatter
        .get()
        .predict(
            new ExactProcess(
                posterior.get(), whitening, table == null ? null : table.get(), need.strict()),
            batch,
            need,
            cores.workers());
  }
}
