package mercer.approx;

import java.io.Serializable;
import mercer.data.Inputs;
import mercer.data.MeanBasis;
import mercer.exact.Posterior;
import mercer.linalg.Matrix;
import mercer.linalg.Workers;

/** An immutable stand-in for the posterior of all rows. */
public sealed interface Approximation extends Serializable
    permits NeighbourPosterior, InducingPosterior {
  /** Scores a batch of any size. The variances may be left out unless they are asked for. */
  Posterior.Scores score(Inputs queries, boolean withVariance, Workers workers);

  Choice choice();

  MeanBasis basis();

  /** Those of the basis. */
  Matrix coefficients();
}
