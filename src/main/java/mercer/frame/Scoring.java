package mercer.frame;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import mercer.data.Forecast;
import mercer.data.Observations;
import mercer.linalg.Matrix;
import org.apache.spark.ml.linalg.DenseVector;
import org.jspecify.annotations.Nullable;

/**
 * How one {@code transform} turns the rows of its {@link Selection} into outputs.
 *
 * @param vector whether the model has a vector of outputs
 * @param deviations the half-width of an interval
 */
record Scoring(BatchReader reader, boolean vector, double deviations) implements Serializable {

  /**
   * For each row that the reader gave, the outputs in order; nulls where it or the predictor gave
   * none.
   */
  List<@Nullable Object[]> score(
      List<@Nullable Values> rows, Predictor predictor, List<Output> outputs) {
    List<Values> valid = new ArrayList<>(rows.size());
    for (Values row : rows) {
      if (row != null) {
        valid.add(row);
      }
    }
    Observations batch = valid.isEmpty() ? null : reader.observations(valid);
    Predictor.Predictions predictions = batch == null ? null : predictor.predict(batch);
    List<@Nullable Object[]> results = new ArrayList<>(rows.size());
    int index = 0;
    for (Values row : rows) {
      @Nullable Object[] values = new Object[outputs.size()];
      if (row != null && batch != null && predictions != null) {
        Scored scored =
            new Scored(
                this,
                batch,
                predictions,
                index,
                reader.extras().offset(row),
                reader.extras().noise().of(row, 0));
        boolean known = !Double.isNaN(predictions.means().get(index++, 0));
        for (int k = 0; known && k < values.length; k++) {
          values[k] = scored.value(outputs.get(k));
        }
      }
      results.add(values);
    }
    return results;
  }

  /** One row of draws, in the label's units. */
  static DenseVector draws(Matrix values, int row, double offset, boolean log) {
    return vector(
        values.columns(), draw -> new Forecast(values.get(row, draw) + offset, 0, log).mean());
  }

  private static DenseVector vector(int size, IntToDoubleFunction entry) {
    return new DenseVector(IntStream.range(0, size).mapToDouble(entry).toArray());
  }

  /** One row of a batch, with its known mean and noise. */
  private record Scored(
      Scoring scoring,
      Observations batch,
      Predictor.Predictions all,
      int row,
      double offset,
      double noise) {

    Object value(Output output) {
      int inputs = batch.inputs().schema().size();
      return switch (output) {
        case MEAN -> each(k -> forecast(k).mean());
        case VARIANCE -> each(k -> forecast(k).variance() + noise);
        case LATENT_VARIANCE -> each(k -> forecast(k).variance(all.latentVariances().get(row, k)));
        case LOWER -> each(k -> forecast(k).plus(noise).at(-scoring.deviations));
        case UPPER -> each(k -> forecast(k).plus(noise).at(scoring.deviations));
        case RESIDUAL -> each(this::residual);
        case GRADIENT ->
            vector(
                all.other(output).columns(),
                j ->
                    forecast(j / inputs)
                        .meanSlope(slope(output, j), slope(Output.VARIANCE_GRADIENT, j)));
        case VARIANCE_GRADIENT ->
            vector(
                all.other(output).columns(),
                j ->
                    forecast(j / inputs)
                        .varianceSlope(slope(Output.GRADIENT, j), slope(output, j)));
        case DRAWS -> draws(all.means(), row, offset, log());
        case CLASS -> all.other(output).get(row, 0);
        case QUANTILES, DENSITY, RAW, PROBABILITY ->
            vector(all.other(output).columns(), j -> all.other(output).get(row, j));
      };
    }

    private Object each(IntToDoubleFunction ofOutput) {
      return scoring.vector
          ? vector(all.means().columns(), ofOutput)
          : (Object) ofOutput.applyAsDouble(0);
    }

    private Forecast forecast(int output) {
      double spread =
          all.latentVariances().columns() == 0
              ? 0
              : all.latentVariances().get(row, output) + all.noise().get(row, output);
      return new Forecast(all.means().get(row, output) + offset, spread, log());
    }

    /** A row of weight w is the mean of w observations. */
    private double residual(int output) {
      double noises =
          (all.noise().get(row, output) + batch.knownNoise().values()[row])
              / batch.weights().values()[row];
      return new Forecast(
              all.means().get(row, output), all.latentVariances().get(row, output) + noises, false)
          .standardised(batch.targets().get(row, output));
    }

    /** Only a model of logarithms needs both kinds for either. */
    private double slope(Output kind, int column) {
      return all.others().containsKey(kind) ? all.other(kind).get(row, column) : 0;
    }

    private boolean log() {
      return scoring.reader.extras().log();
    }
  }
}
