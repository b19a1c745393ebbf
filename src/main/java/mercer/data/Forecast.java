package mercer.data;

import org.apache.commons.math3.special.Erf;

/**
 * The predicted distribution of one label: normal, or if {@code log} normal in its logarithm.
 *
 * @param centre the mean of that normal distribution
 * @param spread its variance
 */
public record Forecast(double centre, double spread, boolean log) {

  /** The one with this mean and variance in the label's own units. */
  public static Forecast ofMoments(double mean, double variance, boolean log) {
    if (!log) {
      return new Forecast(mean, variance, false);
    }
    double spread = Math.log1p(variance / mean / mean);
    return new Forecast(Math.log(mean) - spread / 2, spread, true);
  }

  /** How many deviations each side of the centre hold this share of a normal distribution. */
  public static double deviations(double level) {
    return Math.sqrt(2) * Erf.erfInv(level);
  }

  /** The standard normal distribution function. */
  public static double below(double z) {
    return Erf.erfc(-z / Math.sqrt(2)) / 2;
  }

  /** The logarithm of the standard normal density. */
  public static double logDensity(double z) {
    return -(z * z + Math.log(2 * Math.PI)) / 2;
  }

  public double mean() {
    return log ? Math.exp(centre + spread / 2) : centre;
  }

  public double variance() {
    return variance(spread);
  }

  /** The variance in the label's units that this part of the spread causes. */
  public double variance(double part) {
    return log ? Math.expm1(part) * Math.exp(2 * centre + spread) : part;
  }

  /** With the same mean, and more variance in the label's units. */
  public Forecast plus(double noise) {
    return noise == 0 ? this : ofMoments(mean(), variance() + noise, log);
  }

  /** The derivative of the mean, given those of the centre and the spread. */
  public double meanSlope(double ofCentre, double ofSpread) {
    return log ? mean() * (ofCentre + ofSpread / 2) : ofCentre;
  }

  /** The same for the variance. */
  public double varianceSlope(double ofCentre, double ofSpread) {
    return log
        ? variance() * (2 * ofCentre + ofSpread) + Math.exp(2 * (centre + spread)) * ofSpread
        : ofSpread;
  }

  /** The label this many deviations above the centre. */
  public double at(double z) {
    double value = centre + z * Math.sqrt(spread);
    return log ? Math.exp(value) : value;
  }

  /** The inverse of {@link #at}. */
  public double standardised(double label) {
    return ((log ? Math.log(Math.max(label, 0)) : label) - centre) / deviation();
  }

  /** The negative log density. */
  public double nll(double label) {
    if (log && label <= 0) {
      return Double.POSITIVE_INFINITY;
    }
    return Math.log(deviation()) - logDensity(standardised(label)) + (log ? Math.log(label) : 0);
  }

  /** The continuous ranked probability score. */
  public double crps(double label) {
    double z = standardised(label);
    double s = deviation();
    return log
        ? label * (2 * below(z) - 1) - 2 * mean() * (below(z - s) + below(s / Math.sqrt(2)) - 1)
        : (label - centre) * (2 * below(z) - 1)
            + s * (2 * Math.exp(logDensity(z)) - 1 / Math.sqrt(Math.PI));
  }

  /** A noise-free model has no variance at its training rows. */
  private double deviation() {
    return Math.sqrt(Math.max(spread, Double.MIN_NORMAL));
  }
}
