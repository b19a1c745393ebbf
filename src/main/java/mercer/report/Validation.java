package mercer.report;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import mercer.data.Column;
import mercer.data.Forecast;
import mercer.data.Indices;
import mercer.data.Inputs;
import mercer.data.Numbers;
import mercer.data.Schema;

/**
 * One output's predictions at rows that had no part in them.
 *
 * @param withVariance whether the forecasts have a spread
 * @param baseline what a naive guess is called
 * @param guess its value
 */
public record Validation(
    Inputs inputs,
    Numbers labels,
    List<Forecast> forecasts,
    boolean withVariance,
    String baseline,
    double guess) {

  static final double LEVEL = 0.95;

  private static final int MAX_PARTS = 4;
  private static final int MAX_CATEGORIES = 8;
  private static final int LEAST_ROWS = 12;

  /**
   * Scores over some of the rows.
   *
   * @param inside those inside their 95% interval
   */
  record Scores(String name, int rows, double rmse, int inside) {
    double coverage() {
      return (double) inside / rows;
    }
  }

  int rows() {
    return labels.size();
  }

  double error(int row) {
    return labels.values()[row] - forecasts.get(row).mean();
  }

  /** The error in predicted deviations. */
  double surprise(int row) {
    return forecasts.get(row).standardised(labels.values()[row]);
  }

  Scores overall() {
    return scores("", IntStream.range(0, rows()).toArray());
  }

  double naiveRmse() {
    return Math.hypot(labels.spread(), labels.mean() - guess);
  }

  /** The share of the labels inside the central interval of this probability. */
  double coverage(double level) {
    return (double) inside(IntStream.range(0, rows()).toArray(), level) / rows();
  }

  /**
   * Scores in each quarter of an input's values, or each of its commonest categories; fewer where
   * rows are few.
   */
  List<Scores> regions(int input) {
    Schema.Field field = inputs.schema().fields().get(input);
    Column column = inputs.columns().get(input);
    if (!field.type().isQuantity()) {
      long[] codes = column.codes();
      return Indices.by(rows(), row -> codes[row]).values().stream()
          .filter(members -> members.length >= LEAST_ROWS)
          .sorted(Comparator.comparingInt(members -> -members.length))
          .limit(MAX_CATEGORIES)
          .map(members -> scores(field.describe(column, members[0]), members))
          .toList();
    }
    int[] order = Indices.sorted(IntStream.range(0, rows()).toArray(), column::compare);
    int parts = Math.max(1, Math.min(MAX_PARTS, rows() / LEAST_ROWS));
    List<Scores> regions = new ArrayList<>();
    for (int part = 1, from = 0; from < order.length; part++) {
      int to = Math.min(order.length, Math.max(from + 1, order.length * part / parts));
      while (to < order.length && column.compare(order[to - 1], order[to]) == 0) {
        to++;
      }
      String low = field.describe(column, order[from]);
      String high = field.describe(column, order[to - 1]);
      regions.add(
          scores(
              low.equals(high) ? low : low + " to " + high, Arrays.copyOfRange(order, from, to)));
      from = to;
    }
    return regions;
  }

  private Scores scores(String name, int[] rows) {
    double squares =
        IntStream.of(rows).mapToDouble(row -> error(row) * error(row)).average().orElseThrow();
    return new Scores(name, rows.length, Math.sqrt(squares), inside(rows, LEVEL));
  }

  private int inside(int[] rows, double level) {
    double deviations = Forecast.deviations(level);
    return (int) IntStream.of(rows).filter(row -> Math.abs(surprise(row)) <= deviations).count();
  }
}
