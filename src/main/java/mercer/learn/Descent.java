package mercer.learn;

import breeze.optimize.DiffFunction;
import breeze.optimize.FirstOrderException;
import breeze.optimize.StrongWolfeLineSearch;
import java.util.Arrays;
import java.util.function.Function;
import mercer.linalg.Vectors;
import mercer.linalg.Workers;
import scala.Tuple2;

/**
 * Minimises a loss with breeze's L-BFGS directions and line search. The loop around them is here so
 * that curvature carries over from one descent to the next, steps stay bounded, and the best point
 * survives a line search that fails, as those of noise-free data often do.
 */
final class Descent {
  /** No first trial changes a hyperparameter by more than e to this power. */
  private static final double MAX_STEP = 2;

  /** A descent is given up when this many steps like its last or next would not beat its rival. */
  private static final double HOPE = 5;

  private static final int MAX_ZOOMS = 4;
  private static final int MAX_EXTENSIONS = 8;

  /** A point and its loss. */
  static final class Point {
    final double[] x;
    final double loss;
    final double[] gradient;

    Point(double[] x, Evaluation evaluation) {
      this.x = x;
      this.gradient = evaluation.gradient();
      boolean finite =
          Double.isFinite(evaluation.value()) && Arrays.stream(gradient).allMatch(Double::isFinite);
      this.loss = finite ? evaluation.value() : Double.POSITIVE_INFINITY;
    }
  }

  /** Where a descent stands. */
  record Result(Point best, Curvature curvature, StopReason reason, int iterations) {
    static Result at(Point start, Curvature curvature) {
      return new Result(start, curvature, StopReason.NOTHING_TO_LEARN, 0);
    }
  }

  private final Function<double[], Evaluation> loss;
  private Point best;
  private Curvature curvature;

  private Descent(Function<double[], Evaluation> loss, Point start, Curvature curvature) {
    this.loss = loss;
    this.best = start;
    this.curvature = curvature;
  }

  /**
   * Descends until both the last step's gain and the next one's predicted gain are below {@code
   * tolerance}, or until the loss plainly cannot get below {@code rival}.
   */
  static Result resume(
      Function<double[], Evaluation> loss,
      Result from,
      int maxIter,
      double tolerance,
      double rival) {
    return new Descent(loss, from.best(), from.curvature())
        .descend(from.iterations(), maxIter, tolerance, rival);
  }

  private Result descend(int spent, int maxIter, double tolerance, double rival) {
    double lastGain = Double.POSITIVE_INFINITY;
    boolean retried = false;
    for (int iteration = spent; iteration < maxIter; iteration++) {
      Workers.checkCancelled();
      if (!Double.isFinite(best.loss)) {
        return result(StopReason.NO_PROGRESS, iteration);
      }
      Point from = best;
      double[] direction = curvature.direction(from.gradient);
      double predicted = -dot(direction, from.gradient) / 2;
      // Before a first step the curvature is only inherited, so it is trusted less.
      double hope =
          HOPE * Math.max(predicted, Double.isFinite(lastGain) ? lastGain : HOPE * predicted);
      boolean beaten = curvature.isInformed() && from.loss - hope > rival;
      if (predicted <= 0 || Math.max(predicted, lastGain) < tolerance || beaten) {
        return result(StopReason.CONVERGED, iteration);
      }
      boolean found = searchLine(from, direction);
      lastGain = from.loss - best.loss;
      if (lastGain > 0) {
        remember(from, best);
      }
      if (!found && lastGain < tolerance) {
        if (predicted < tolerance) {
          return result(StopReason.CONVERGED, iteration + 1);
        }
        if (retried) {
          return result(StopReason.NO_PROGRESS, iteration + 1);
        }
        retried = true;
        curvature = curvature.forgotten();
        lastGain = Double.POSITIVE_INFINITY;
      }
    }
    return result(StopReason.MAX_ITER, maxIter);
  }

  private Result result(StopReason reason, int iterations) {
    return new Result(best, curvature, reason, iterations);
  }

  private void remember(Point from, Point to) {
    double[] step = plus(to.x, -1, from.x);
    double[] change = plus(to.gradient, -1, from.gradient);
    // A pair without positive curvature would turn later directions uphill.
    if (dot(step, change) > 1e-10 * Math.sqrt(dot(step, step) * dot(change, change))) {
      curvature = curvature.after(step, change);
    }
  }

  /** Moves {@link #best} along the line, and says whether the Wolfe conditions were met. */
  private boolean searchLine(Point from, double[] direction) {
    double slope = dot(direction, from.gradient);
    DiffFunction<Object> line =
        length -> {
          double step = (Double) length;
          Point point = step == 0 ? from : visit(plus(from.x, step, direction));
          // A wall that mirrors the slope makes the search back away from a failed evaluation.
          return Double.isFinite(point.loss)
              ? new Tuple2<>(point.loss, dot(direction, point.gradient))
              : new Tuple2<>(from.loss - slope * step, -3 * slope);
        };
    double longest = Arrays.stream(direction).map(Math::abs).max().orElseThrow();
    double first = curvature.isInformed() ? Math.min(1, MAX_STEP / longest) : 0.5 / longest;
    try {
      new StrongWolfeLineSearch(MAX_ZOOMS, MAX_EXTENSIONS).minimize(line, first);
      return true;
    } catch (FirstOrderException e) {
      return false;
    }
  }

  private Point visit(double[] x) {
    Point point = new Point(x, loss.apply(x));
    if (point.loss < best.loss) {
      best = point;
    }
    return point;
  }

  private static double dot(double[] x, double[] y) {
    return Vectors.dot(x, 0, y, 0, x.length);
  }

  private static double[] plus(double[] x, double a, double[] y) {
    double[] sum = x.clone();
    Vectors.addScaled(a, y, sum, 0, sum.length);
    return sum;
  }
}
