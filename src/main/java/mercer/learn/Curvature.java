package mercer.learn;

import breeze.linalg.DenseVector;
import breeze.linalg.DenseVector$;
import breeze.optimize.LBFGS;
import mercer.linalg.Vectors;

/**
 * What breeze's L-BFGS has learned of a loss's curvature. It works in coordinates that shorten one
 * direction in which the loss is known to be flat, and so needs fewer steps to follow it.
 */
final class Curvature {
  private static final int MEMORY = 40;

  /** How many times flatter than the other directions the valley is taken to be. */
  private static final double STRETCH = 4;

  private final double[] valley;
  private final LBFGS.ApproximateInverseHessian<DenseVector<Object>> inverseHessian;

  /** Knows only this flat direction, which may be zero. */
  Curvature(double[] valley) {
    this(
        valley,
        new LBFGS<DenseVector<Object>>(1, MEMORY, 0, DenseVector$.MODULE$.space_Double())
            .initialHistory(null, null));
  }

  private Curvature(
      double[] valley, LBFGS.ApproximateInverseHessian<DenseVector<Object>> inverseHessian) {
    this.valley = valley;
    this.inverseHessian = inverseHessian;
  }

  Curvature forgotten() {
    return new Curvature(valley);
  }

  /** Whether it has seen a step, so that the length of a direction means something. */
  boolean isInformed() {
    return inverseHessian.historyLength() > 0;
  }

  /** The step towards the minimum. */
  double[] direction(double[] gradient) {
    DenseVector<Object> step =
        inverseHessian.$times(new DenseVector<>(stretched(gradient, STRETCH)));
    return stretched((double[]) step.data(), STRETCH);
  }

  /** With one more step, and the change of the gradient over it. */
  Curvature after(double[] step, double[] change) {
    return new Curvature(
        valley,
        inverseHessian.updated(
            new DenseVector<>(stretched(step, 1 / STRETCH)),
            new DenseVector<>(stretched(change, STRETCH))));
  }

  /** A copy whose part along the valley is multiplied by the factor. */
  private double[] stretched(double[] vector, double factor) {
    double[] copy = vector.clone();
    double squaredNorm = Vectors.dot(valley, 0, valley, 0, valley.length);
    if (squaredNorm > 0) {
      double along = Vectors.dot(valley, 0, vector, 0, valley.length) / squaredNorm;
      Vectors.addScaled((factor - 1) * along, valley, copy, 0, copy.length);
    }
    return copy;
  }
}
