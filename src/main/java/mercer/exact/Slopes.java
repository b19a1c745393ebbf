package mercer.exact;

import java.util.function.IntUnaryOperator;
import mercer.data.Inputs;
import mercer.linalg.Matrix;
import mercer.linalg.Tiling;
import mercer.linalg.Workers;

/**
 * Derivatives by the inputs, with a row for each query. They are 0 for an input that is no number
 * or time.
 *
 * @param means a column for each input, for one output after the other
 * @param latentVariances a column for each input, or none if they were not asked for
 */
public record Slopes(Matrix means, Matrix latentVariances) {

  private static final int STRIP_ROWS = 512;

  /** Those of a posterior with this many outputs. */
  public static Slopes of(
      Conditioned process, int outputs, Inputs queries, boolean ofVariance, Workers workers) {
    int inputs = queries.schema().size();
    Slopes all =
        new Slopes(
            new Matrix(queries.rows(), outputs * inputs),
            new Matrix(queries.rows(), ofVariance ? inputs : 0));
    process.expand(
        queries,
        ofVariance,
        workers,
        expansion -> {
          Inputs own = queries.select(expansion.queries());
          for (int output = 0; output < outputs; output++) {
            int same = output;
            put(
                1,
                of(expansion.mean(), own, query -> same),
                all.means,
                expansion.queries(),
                output * inputs);
          }
          Posterior covariances = expansion.covariances();
          if (covariances != null) {
            // A variance is a covariance that moves in both of its arguments.
            Matrix half = of(covariances, own, query -> query);
            covariances.kernel().addSlopes(own, own, Matrix.identity(own.rows()), half);
            put(2, half, all.latentVariances, expansion.queries(), 0);
          }
        });
    return all;
  }

  /** The slopes of one output of the function at each query. */
  private static Matrix of(Posterior function, Inputs queries, IntUnaryOperator output) {
    Matrix slopes = new Matrix(queries.rows(), queries.schema().size());
    Matrix duals = function.duals();
    Tiling strips = Tiling.even(duals.rows(), STRIP_ROWS);
    for (int strip = 0; strip < strips.count(); strip++) {
      Workers.checkCancelled();
      Matrix weights = new Matrix(strips.size(strip), queries.rows());
      for (int query = 0; query < queries.rows(); query++) {
        int from = output.applyAsInt(query) * duals.rows() + strips.start(strip);
        System.arraycopy(
            duals.values(), from, weights.values(), query * weights.rows(), weights.rows());
      }
      function
          .kernel()
          .addSlopes(
              function.training().slice(strips.start(strip), strips.end(strip)),
              queries,
              weights,
              slopes);
    }
    for (int query = 0; query < queries.rows(); query++) {
      function
          .basis()
          .addSlopes(
              queries, query, function.coefficients().column(output.applyAsInt(query)), slopes);
    }
    return slopes;
  }

  private static void put(double factor, Matrix part, Matrix whole, int[] rows, int firstColumn) {
    for (int column = 0; column < part.columns(); column++) {
      for (int row = 0; row < rows.length; row++) {
        whole.set(rows[row], firstColumn + column, factor * part.get(row, column));
      }
    }
  }
}
