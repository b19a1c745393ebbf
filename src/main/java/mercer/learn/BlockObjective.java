package mercer.learn;

import java.io.Serializable;
import java.util.List;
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

  /**
   * Whether this is a true Gaussian likelihood. Stand-ins for one need the usual priors: the
   * Laplace approximation, for one, fails at the large variances that it would otherwise choose.
   */
  default boolean isGaussian() {
    return false;
  }

  /** Several blocks as one. */
  record Sum(List<BlockObjective> blocks) implements BlockObjective {
    @Override
    public Evaluation evaluate(Hyperparameters at, Workers workers) {
      return Evaluation.sum(
          workers.map(blocks.size(), block -> blocks.get(block).evaluate(at, workers)));
    }

    @Override
    public double value(Hyperparameters at, Workers workers) {
      return workers.map(blocks.size(), block -> blocks.get(block).value(at, workers)).stream()
          .mapToDouble(value -> value)
          .sum();
    }
  }
}
