package mercer.approx;

import java.util.function.DoubleSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The best of one method, fitted on all rows.
 *
 * @param evidence it may be dear, and only the winner's is needed
 * @param trial none if nothing was held out
 */
record Finalist(
    Approximation posterior, double jitter, DoubleSupplier evidence, @Nullable Trial trial) {
  double loss() {
    return trial == null ? Double.POSITIVE_INFINITY : trial.loss();
  }
}
