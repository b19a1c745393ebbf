package mercer.approx;

import java.io.Serializable;
import java.util.Locale;
import java.util.function.IntToDoubleFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import mercer.data.Forecast;

/**
 * How one choice did on the held-out rows, with its variances calibrated.
 *
 * @param rows the rows that it was fitted on, roughly
 */
public record Trial(Choice choice, long rows, Calibration calibration, Score random, Score holes)
    implements Serializable {
  private static final double Z_95_SQUARED = Math.pow(Forecast.deviations(0.95), 2);

  /** Means over some held-out rows; all 0 if there are none. */
  public record Score(int rows, double rmse, double nll, double coverage95)
      implements Serializable {
    static Score of(Calibration.Errors errors, Calibration by, int from, int to) {
      ToDoubleFunction<IntToDoubleFunction> mean =
          term -> IntStream.range(from, to).mapToDouble(term).average().orElse(0);
      return new Score(
          to - from,
          Math.sqrt(mean.applyAsDouble(row -> Math.pow(errors.errors().values()[row], 2))),
          mean.applyAsDouble(row -> errors.nll(row, by)),
          mean.applyAsDouble(row -> errors.surprise(row, by) <= Z_95_SQUARED ? 1 : 0));
    }

    @Override
    public String toString() {
      return String.format(
          Locale.ROOT, "RMSE %.4g, NLL %.4f, coverage %.1f%%", rmse, nll, 100 * coverage95);
    }
  }

  /** The mean negative log likelihood of all held-out rows. */
  double loss() {
    return (random.rows * random.nll + holes.rows * holes.nll) / (random.rows + holes.rows);
  }

  @Override
  public String toString() {
    return "%s among %d rows: on random rows %s%s"
        .formatted(choice, rows, random, holes.rows == 0 ? "" : "; in holes " + holes);
  }
}
