package mercer.approx;

import org.jspecify.annotations.Nullable;

/**
 * The best of one method, fitted on all rows.
 *
 * @param trial none if nothing was held out
 */
record Finalist(Approximation posterior, double jitter, double evidence, @Nullable Trial trial) {
  double loss() {
    return trial == null ? Double.POSITIVE_INFINITY : trial.loss();
  }
}
