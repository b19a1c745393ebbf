package mercer.frame;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import mercer.data.Forecast;
import mercer.data.Schema;
import mercer.linalg.Vectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;

/**
 * How well the predictions of one output match its labels, as means over the rows and in the
 * label's units.
 *
 * @param rows those that were scored
 * @param nullPredictions those that were not, for lack of a prediction
 * @param nll the negative log density of the label
 * @param crps the continuous ranked probability score
 * @param coverage the part of the labels inside the central interval
 */
public record Accuracy(
    long rows,
    long nullPredictions,
    double rmse,
    double mae,
    double nll,
    double crps,
    double coverage) {

  private static final int SUMS = 7;

  /**
   * Runs one job, and gives a result for each output. Without a variance, only the errors mean
   * anything.
   *
   * @param strict whether a missing label is an error; otherwise its row is left out
   */
  public static List<Accuracy> of(
      Dataset<Row> scored,
      Labels labels,
      String mean,
      String variance,
      double level,
      boolean strict) {
    int outputs = labels.names().size();
    Selection truth = new Selection(scored.schema(), strict ? InvalidRows.ERROR : InvalidRows.KEEP);
    truth.add(labels, "labelCol");
    Selection predicted = new Selection(scored.schema(), InvalidRows.KEEP);
    predicted.add(labels.in(mean), Output.MEAN.param());
    if (!variance.isEmpty()) {
      predicted.add(labels.in(variance), Output.VARIANCE.param());
    }
    RowReader labelReader = truth.reader(List.of(), Schema.NONE);
    RowReader predictionReader = predicted.reader(List.of(), Schema.NONE);
    boolean log = Scorer.isLogNormal(scored.schema(), mean) && !variance.isEmpty();
    double deviations = Forecast.deviations(level);
    double[] sums =
        scored
            .select(functions.struct(truth.values()), functions.struct(predicted.values()))
            .javaRDD()
            .aggregate(
                new double[SUMS * outputs],
                (sum, row) -> {
                  Values label = labelReader.read(row.getStruct(0));
                  Values moments = predictionReader.read(row.getStruct(1));
                  for (int k = 0; label != null && k < outputs; k++) {
                    double[] terms = {0, 1, 0, 0, 0, 0, 0};
                    if (moments != null) {
                      double spread = variance.isEmpty() ? 1 : moments.extras()[outputs + k];
                      terms =
                          terms(
                              Forecast.ofMoments(moments.extras()[k], spread, log),
                              label.extras()[k],
                              deviations);
                    }
                    Vectors.addScaled(1, terms, 0, sum, SUMS * k, SUMS);
                  }
                  return sum;
                },
                Accuracy::add);
    return IntStream.range(0, outputs)
        .mapToObj(k -> of(Arrays.copyOfRange(sums, SUMS * k, SUMS * (k + 1))))
        .toList();
  }

  private static Accuracy of(double[] sums) {
    double rows = sums[0];
    if (rows == 0) {
      throw new IllegalArgumentException(
          "There are no rows to evaluate"
              + (sums[1] > 0 ? ": all " + (long) sums[1] + " predictions are null" : ""));
    }
    return new Accuracy(
        (long) rows,
        (long) sums[1],
        Math.sqrt(sums[2] / rows),
        sums[3] / rows,
        sums[4] / rows,
        sums[5] / rows,
        sums[6] / rows);
  }

  private static double[] terms(Forecast forecast, double label, double deviations) {
    double error = label - forecast.mean();
    boolean inside = Math.abs(forecast.standardised(label)) <= deviations;
    return new double[] {
      1,
      0,
      error * error,
      Math.abs(error),
      forecast.nll(label),
      forecast.crps(label),
      inside ? 1 : 0
    };
  }

  static double[] add(double[] sum, double[] terms) {
    Vectors.addScaled(1, terms, sum, 0, sum.length);
    return sum;
  }
}
