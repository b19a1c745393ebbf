package mercer.approx;

import java.io.Serializable;
import mercer.data.Inputs;
import mercer.data.MeanBasis;
import mercer.exact.Conditioned;
import mercer.linalg.Matrix;

/** An immutable stand-in for the posterior of all rows. */
public sealed interface Approximation extends Conditioned, Serializable
    permits NeighbourPosterior, InducingPosterior {
  Choice choice();

  /** Some inputs from all over the data. */
  Inputs examples();

  MeanBasis basis();

  /** Those of the basis. */
  Matrix coefficients();
}
