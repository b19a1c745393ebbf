package mercer.learn;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mercer.data.Column;
import mercer.data.Hashes;
import mercer.data.Indices;
import mercer.data.InputType;
import mercer.data.Inputs;
import mercer.data.MeanBasis;
import mercer.data.MeanFunction;
import mercer.data.Numbers;
import mercer.data.Observations;
import mercer.data.Schema;
import mercer.linalg.Vectors;
import org.apache.commons.math3.stat.descriptive.rank.Median;
import org.apache.commons.math3.transform.DftNormalization;
import org.apache.commons.math3.transform.FastFourierTransformer;
import org.apache.commons.math3.transform.TransformType;

/**
 * The power of the labels at each frequency of one input, summed over the series that categories
 * tell apart. The rows need not be evenly spaced. The likelihood has an optimum for nearly every
 * cycle more or fewer in the data, so a period is only found from a start like these.
 */
final class Periodogram {
  /** Both the rows' places and the frequencies are resolved this much finer than the data are. */
  private static final int OVERSAMPLING = 4;

  private static final int MAX_SIZE = 1 << 22;
  private static final int MAX_PEAKS = 1000;
  private static final int MAX_SERIES = 16;
  private static final int MAX_COVARIATES = 30;
  private static final int LEAST_ROWS = 12;

  /**
   * A cycle with this part of the variance is worth a try, even if too few repeats make it sharp.
   */
  private static final double DOMINANT = 0.5;

  /** For a period that the calendar suggests, this part is enough. */
  private static final double NOTABLE = 0.02;

  /** These three are in cycles over the whole span. */
  private static final double LEAST_CYCLES = 1.7;

  private static final double NEIGHBOURHOOD = 15;
  private static final double SIDE_LOBES = 5;

  /**
   * A cycle in the labels.
   *
   * @param variance that of its fundamental wave
   */
  record Season(double period, double variance) {}

  /** That of the residuals. */
  private final double variance;

  private final double span;

  /** The variance of a wave at each frequency. */
  private final double[] power;

  /** The indices of {@code power} in one cycle over the span. */
  private final double perCycle;

  Periodogram(Observations rows, int input) {
    double[] places = Arrays.stream(rows.inputs().numbers(input).values()).sorted().toArray();
    double[] gaps =
        IntStream.range(1, places.length)
            .mapToDouble(i -> places[i] - places[i - 1])
            .filter(gap -> gap > 0)
            .toArray();
    span = places[places.length - 1] - places[0];
    List<Observations> series = series(rows);
    int limit = MAX_SIZE / series.size() / OVERSAMPLING / OVERSAMPLING - 1;
    int cells =
        OVERSAMPLING
            * (gaps.length < 4
                ? 1
                : (int) Math.min(limit, Math.round(span / new Median().evaluate(gaps))));
    int size = Integer.highestOneBit(OVERSAMPLING * cells) * 2;
    perCycle = (double) size / cells;
    power = new double[gaps.length < 4 ? 0 : size / OVERSAMPLING / 2];
    double squares = 0;
    for (Observations one : power.length == 0 ? List.<Observations>of() : series) {
      double[] residuals = residuals(one, input);
      double[][] spectrum = new double[2][size];
      for (int row = 0; row < residuals.length; row++) {
        spectrum[0][
                (int)
                    Math.round(
                        (one.inputs().numbers(input).values()[row] - places[0]) / span * cells)] +=
            residuals[row];
      }
      FastFourierTransformer.transformInPlace(
          spectrum, DftNormalization.STANDARD, TransformType.FORWARD);
      double scale = 2.0 / residuals.length / residuals.length / series.size();
      Arrays.setAll(
          power,
          k ->
              power[k]
                  + scale * (spectrum[0][k] * spectrum[0][k] + spectrum[1][k] * spectrum[1][k]));
      squares +=
          Vectors.dot(residuals, 0, residuals, 0, residuals.length)
              / residuals.length
              / series.size();
    }
    variance = squares;
  }

  /** The largest series, or all rows as one if none is long enough to show a cycle. */
  private static List<Observations> series(Observations rows) {
    List<long[]> codes =
        IntStream.range(0, rows.inputs().schema().size())
            .filter(input -> Candidates.isCategory(rows.inputs(), input))
            .mapToObj(input -> rows.inputs().columns().get(input).codes())
            .toList();
    List<Observations> series =
        Indices.by(
                rows.rows(),
                row -> Hashes.of(codes.stream().mapToLong(code -> code[row]).toArray()))
            .values()
            .stream()
            .filter(members -> members.length >= LEAST_ROWS)
            .sorted(Comparator.comparingInt(members -> -members.length))
            .limit(MAX_SERIES)
            .map(rows::select)
            .toList();
    return series.isEmpty() ? List.of(rows) : series;
  }

  /** What is left of the labels by a quadratic in the input, and a line in a few other numbers. */
  private static double[] residuals(Observations rows, int input) {
    Numbers time = rows.inputs().numbers(input);
    double centre = time.mean();
    List<Column> terms =
        new ArrayList<>(
            List.of(
                time,
                new Numbers(
                    Arrays.stream(time.values()).map(t -> (t - centre) * (t - centre)).toArray())));
    rows.inputs().schema().where(InputType.NUMBER::equals).stream()
        .filter(other -> other != input)
        .limit(Math.min(MAX_COVARIATES, rows.rows() / LEAST_ROWS))
        .forEach(other -> terms.add(rows.inputs().numbers(other)));
    Inputs columns = new Inputs(Schema.ofNumbers(Collections.nCopies(terms.size(), "term")), terms);
    return MeanBasis.of(MeanFunction.LINEAR, columns).residuals(columns, rows.targets()).column(0);
  }

  /**
   * A cycle of a known period, if the data span it and resolve it, and its peak is not already
   * among {@code found}.
   */
  Optional<Season> at(double period, List<Season> found) {
    int peak = (int) Math.min(Integer.MAX_VALUE, Math.round(span * perCycle / period));
    boolean seen =
        found.stream().anyMatch(season -> Math.abs(span / season.period() - span / period) < 1);
    return !seen
            && peak >= 1.4 * perCycle
            && peak < power.length
            && power[peak] > NOTABLE * variance
        ? Optional.of(new Season(period, power[peak]))
        : Optional.empty();
  }

  double span() {
    return span;
  }

  /** The cycles that stand out from their neighbourhood, strongest first and without harmonics. */
  List<Season> seasons() {
    List<Integer> sharp = peaks().stream().filter(this::standsOut).toList();
    List<Integer> found = new ArrayList<>();
    for (int peak : sharp) {
      int fundamental =
          sharp.stream()
              .filter(other -> isMultiple(peak, other, 3, 0.5))
              .min(Integer::compare)
              .orElse(peak);
      if (found.stream().noneMatch(known -> isMultiple(fundamental, known, 6, SIDE_LOBES))) {
        found.add(fundamental);
      }
    }
    return found.stream().map(this::season).toList();
  }

  /** Periods to start from, best first: the seasons, and then all peaks. */
  List<Double> periods() {
    List<Season> seasons = seasons();
    return Stream.concat(seasons.stream(), peaks().stream().map(this::season))
        .map(Season::period)
        .distinct()
        .toList();
  }

  /** The local maxima, highest first. */
  private List<Integer> peaks() {
    return IntStream.range(1, power.length - 1)
        .filter(k -> power[k] > power[k - 1] && power[k] >= power[k + 1])
        .boxed()
        .sorted(Comparator.comparingDouble(k -> -power[k]))
        .limit(MAX_PEAKS)
        .toList();
  }

  /** Noise of any colour has exponentially distributed power about its local level. */
  private boolean standsOut(int peak) {
    if (peak < LEAST_CYCLES * perCycle) {
      return false;
    }
    if (power[peak] > DOMINANT * variance) {
      return true;
    }
    int reach = (int) Math.min(NEIGHBOURHOOD * perCycle, peak - perCycle / 2);
    double level =
        new Median()
                .evaluate(
                    Arrays.copyOfRange(power, peak - reach, Math.min(power.length, peak + reach)))
            / Math.log(2);
    return power[peak] > level * (Math.log(power.length / perCycle) + 8);
  }

  private boolean isMultiple(int peak, int base, int most, double cycles) {
    long multiple = Math.round((double) peak / base);
    return multiple >= 1
        && multiple <= most
        && Math.abs(peak - multiple * base) < cycles * perCycle;
  }

  /** The top of the parabola through a peak and its two neighbours. */
  private Season season(int peak) {
    double below = power[peak - 1];
    double above = power[peak + 1];
    double top = peak + (above - below) / (2 * (2 * power[peak] - below - above));
    return new Season(span * perCycle / top, power[peak]);
  }
}
