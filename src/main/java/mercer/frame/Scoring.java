package mercer.frame;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import mercer.data.Inputs;
import mercer.data.Schema;
import org.jspecify.annotations.Nullable;

/** How one {@code transform} turns the rows of its {@link Selection} into outputs. */
record Scoring(RowReader reader, Schema inputs, Extra priorMean, Extra noise)
    implements Serializable {

  /** For each row that the reader gave, the outputs in order; nulls where it gave none. */
  List<@Nullable Object[]> score(
      List<double @Nullable []> rows, Predictor predictor, List<Output> outputs) {
    List<double[]> valid = new ArrayList<>(rows.size());
    for (double[] row : rows) {
      if (row != null) {
        valid.add(row);
      }
    }
    Predictor.Predictions predictions =
        valid.isEmpty() ? null : predictor.predict(Inputs.ofRows(inputs, valid));
    List<@Nullable Object[]> results = new ArrayList<>(rows.size());
    int index = 0;
    for (double[] row : rows) {
      @Nullable Object[] values = new Object[outputs.size()];
      if (row != null && predictions != null) {
        for (int k = 0; k < values.length; k++) {
          values[k] = value(outputs.get(k), predictions, index, row);
        }
        index++;
      }
      results.add(values);
    }
    return results;
  }

  private double value(Output output, Predictor.Predictions predictions, int index, double[] row) {
    return switch (output) {
      case MEAN -> predictions.means().get(index, 0) + priorMean.of(row, inputs.size(), 0);
      case LATENT_VARIANCE -> predictions.latentVariances().get(index, 0);
      case VARIANCE ->
          predictions.latentVariances().get(index, 0)
              + predictions.noise()
              + noise.of(row, inputs.size(), 0);
    };
  }
}
