package mercer.frame;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import mercer.data.Schema;
import mercer.linalg.Matrix;
import org.apache.spark.ml.linalg.DenseVector;
import org.jspecify.annotations.Nullable;

/** How one {@code transform} turns the rows of its {@link Selection} into outputs. */
record Scoring(RowReader reader, Schema inputs, Extra priorMean, Extra noise, boolean grouped)
    implements Serializable {

  /** For each row that the reader gave, the outputs in order; nulls where it gave none. */
  List<@Nullable Object[]> score(
      List<@Nullable Values> rows, Predictor predictor, List<Output> outputs) {
    List<Values> valid = new ArrayList<>(rows.size());
    for (Values row : rows) {
      if (row != null) {
        valid.add(row);
      }
    }
    Predictor.Predictions predictions =
        valid.isEmpty() ? null : predictor.predict(Values.inputs(inputs, valid));
    List<@Nullable Object[]> results = new ArrayList<>(rows.size());
    int index = 0;
    for (Values row : rows) {
      @Nullable Object[] values = new Object[outputs.size()];
      if (row != null && predictions != null) {
        boolean known = !(grouped && Double.isNaN(predictions.means().get(index, 0)));
        for (int k = 0; known && k < values.length; k++) {
          values[k] = value(outputs.get(k), predictions, index, row);
        }
        index++;
      }
      results.add(values);
    }
    return results;
  }

  /** One row of a matrix, plus an offset. */
  static DenseVector vector(Matrix values, int row, double offset) {
    return new DenseVector(
        IntStream.range(0, values.columns())
            .mapToDouble(j -> values.get(row, j) + offset)
            .toArray());
  }

  private Object value(Output output, Predictor.Predictions predictions, int index, Values row) {
    return switch (output) {
      case MEAN -> predictions.means().get(index, 0) + priorMean.of(row, 0);
      case DRAWS -> vector(predictions.means(), index, priorMean.of(row, 0));
      case CLASS -> predictions.other(output).get(index, 0);
      case QUANTILES, DENSITY, RAW, PROBABILITY -> vector(predictions.other(output), index, 0);
      case LATENT_VARIANCE -> predictions.latentVariances().get(index, 0);
      case VARIANCE ->
          predictions.latentVariances().get(index, 0)
              + predictions.noise().applyAsDouble(index)
              + noise.of(row, 0);
    };
  }
}
