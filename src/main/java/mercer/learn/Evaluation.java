package mercer.learn;

import java.io.Serializable;
import java.util.List;
import mercer.linalg.Vectors;

/** The value of an objective and its gradient. */
public final class Evaluation implements Serializable {
  private static final long serialVersionUID = 1L;

  private final double value;
  private final double[] gradient;

  /** Takes ownership of {@code gradient}. */
  public Evaluation(double value, double[] gradient) {
    this.value = value;
    this.gradient = gradient;
  }

  /** The sum, taken in the order given so that it does not depend on scheduling. */
  public static Evaluation sum(List<Evaluation> parts) {
    double value = 0;
    double[] gradient = new double[parts.get(0).gradient.length];
    for (Evaluation part : parts) {
      value += part.value;
      Vectors.addScaled(1, part.gradient, gradient, 0, gradient.length);
    }
    return new Evaluation(value, gradient);
  }

  public double value() {
    return value;
  }

  /** The backing array, which must not be written to. */
  public double[] gradient() {
    return gradient;
  }
}
