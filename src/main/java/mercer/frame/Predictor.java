package mercer.frame;

import java.io.Serializable;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import mercer.data.Observations;
import mercer.linalg.Matrix;
import mercer.linalg.Vectors;

/** A fitted model as tasks see it. */
public interface Predictor extends Serializable {
  /**
   * Results, with a row for each query.
   *
   * @param means a column for each output; NaN for a row that cannot be scored, as when its group
   *     has no model
   * @param latentVariances the same columns, or none if this predictor computes the mean alone
   * @param noise what a new observation adds to each of those
   * @param others the outputs that do not follow from those
   */
  record Predictions(
      Matrix means, Matrix latentVariances, Matrix noise, Map<Output, Matrix> others) {

    public Predictions(Matrix means, Matrix latentVariances, double noise) {
      this(
          means,
          latentVariances,
          new Matrix(
              means.rows(),
              latentVariances.columns(),
              Vectors.filled(latentVariances.values().length, noise)),
          Map.of());
    }

    /** Joins each kind of result of one or more parts. */
    public static Predictions join(List<Predictions> parts, Function<List<Matrix>, Matrix> joiner) {
      Function<Function<Predictions, Matrix>, Matrix> joined =
          kind -> joiner.apply(parts.stream().map(kind).toList());
      Map<Output, Matrix> others = new EnumMap<>(Output.class);
      parts
          .get(0)
          .others
          .keySet()
          .forEach(output -> others.put(output, joined.apply(part -> part.other(output))));
      return new Predictions(
          joined.apply(Predictions::means),
          joined.apply(Predictions::latentVariances),
          joined.apply(Predictions::noise),
          others);
    }

    public static Predictions ofMeans(Matrix means) {
      return new Predictions(means, new Matrix(means.rows(), 0), 0);
    }

    public Predictions with(Map<Output, Matrix> outputs) {
      return new Predictions(means, latentVariances, noise, outputs);
    }

    Matrix other(Output output) {
      return Objects.requireNonNull(others.get(output));
    }
  }

  /** This many rows, or fewer if each has so many numbers that a batch would take over 16 MB. */
  static int batchRows(long rows, long numbersPerRow) {
    return (int) Math.max(1, Math.min(rows, (1 << 21) / Math.max(1, numbersPerRow)));
  }

  /** Called on the driver before a job that will use this predictor. */
  void ship();

  /** The batch size at which it is fastest. */
  int batchRows();

  /** The batch has targets only if its rows are to be left out. */
  Predictions predict(Observations batch);
}
