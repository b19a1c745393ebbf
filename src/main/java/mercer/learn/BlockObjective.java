package mercer.learn;

import java.io.Serializable;
import mercer.linalg.Workers;

/** The log likelihood of one block of rows, which can be shipped to where it is evaluated. */
public interface BlockObjective extends Serializable {
  /**
   * The value, with derivatives by the logarithm of each kernel parameter and then of the noise
   * variance. The value is negative infinity where the likelihood cannot be computed.
   */
  Evaluation evaluate(Hyperparameters at, Workers workers);

  /** The value alone. */
  double value(Hyperparameters at, Workers workers);
}
