package mercer.approx;

import java.io.Serializable;

/** The training rows that a query may not see. */
interface Gap extends Serializable {
  Gap NONE = (metric, coordinates, row, rank) -> false;

  boolean hides(Metric metric, double[][] coordinates, int row, double rank);

  /** One row. */
  static Gap at(double hidden) {
    return (metric, coordinates, row, rank) -> rank == hidden;
  }

  /** The rows within a squared distance of a point. */
  static Gap around(double[] centre, double distance) {
    return (metric, coordinates, row, rank) ->
        (float) metric.distance(centre, coordinates, row) <= (float) distance;
  }
}
