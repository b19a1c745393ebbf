package mercer.ml;

import mercer.cluster.Shelf;
import mercer.data.Observations;
import mercer.frame.Predictor;
import org.jspecify.annotations.Nullable;

/** A predictor whose tasks fetch parts of the model from a shelf. */
final class Fetching implements Predictor {
  private static final long serialVersionUID = 1L;

  /** Queries are sorted within a batch, so a large one fetches each part about once. */
  private static final int BATCH_ROWS = 65_536;

  private final Predictor predictor;
  private final transient @Nullable Shelf<?> shelf;

  Fetching(Predictor predictor, Shelf<?> shelf) {
    this.predictor = predictor;
    this.shelf = shelf;
  }

  @Override
  public void ship() {
    if (shelf != null) {
      shelf.ship();
    }
    predictor.ship();
  }

  @Override
  public int batchRows() {
    return BATCH_ROWS;
  }

  @Override
  public Predictions predict(Observations batch) {
    return predictor.predict(batch);
  }
}
