package mercer.approx;

import java.io.Serializable;
import java.util.stream.IntStream;
import mercer.data.Forecast;
import mercer.data.Numbers;

/** The factors on the latent variance and on the shared noise that suit held-out errors best. */
public record Calibration(double latent, double noise) implements Serializable {
  public static final Calibration NONE = new Calibration(1, 1);

  private static final int STEPS = 100;

  /** As much as this many rows speak for a factor of 1. */
  private static final double PRIOR_ROWS = 2;

  /** A smaller gain in log likelihood is what chance gives two factors. */
  private static final double CHANCE = 3;

  /**
   * Held-out errors, and the parts of their predicted variances.
   *
   * @param noise the part that may be scaled
   * @param known the part that may not
   */
  record Errors(Numbers errors, Numbers latent, Numbers noise, Numbers known) {
    double variance(int row, Calibration by) {
      return Math.max(
          Double.MIN_NORMAL,
          by.latent * latent.values()[row] + by.noise * noise.values()[row] + known.values()[row]);
    }

    /** The square of the standardised error. */
    double surprise(int row, Calibration by) {
      return errors.values()[row] * errors.values()[row] / variance(row, by);
    }

    double nll(int row, Calibration by) {
      return new Forecast(0, variance(row, by), false).nll(errors.values()[row]);
    }
  }

  /** The {@link #likeliest}, unless chance explains its gain. */
  static Calibration of(Errors errors) {
    Calibration best = likeliest(errors);
    return NONE.loss(errors) - best.loss(errors) > CHANCE ? best : NONE;
  }

  /** Maximises the likelihood by minorise-maximise steps, which keep both factors positive. */
  static Calibration likeliest(Errors errors) {
    Calibration best = NONE;
    for (int step = 0; step < STEPS; step++) {
      best =
          new Calibration(
              best.step(errors, errors.latent, best.latent),
              best.step(errors, errors.noise, best.noise));
    }
    return best;
  }

  private double step(Errors errors, Numbers part, double factor) {
    double found = PRIOR_ROWS / factor;
    double expected = PRIOR_ROWS;
    for (int row = 0; row < part.size(); row++) {
      double share = factor * part.values()[row] / errors.variance(row, this);
      found += share * errors.surprise(row, this);
      expected += share;
    }
    return factor * Math.sqrt(found / expected);
  }

  private double loss(Errors errors) {
    return IntStream.range(0, errors.errors.size()).mapToDouble(row -> errors.nll(row, this)).sum();
  }
}
