package mercer.ml;

import mercer.frame.FrameBuilder;
import mercer.linalg.Matrix;
import mercer.surrogate.LatinHypercube;
import mercer.surrogate.QuasiRandom;
import mercer.surrogate.Space;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Runs that fill a space evenly, as a DataFrame with a column for each input. The same seed gives
 * the same runs.
 */
public final class Designs {

  private static final long MAX_CELLS = 10_000_000;

  private Designs() {}

  /**
   * One run in each of {@code runs} equal slices of every input, arranged to keep the closest runs
   * apart.
   */
  public static Dataset<Row> latinHypercube(
      SparkSession spark, Bounds bounds, int runs, long seed) {
    Space space = checked(bounds, runs);
    return frame(spark, space, LatinHypercube.places(runs, space.size(), seed));
  }

  /**
   * The first runs of a Sobol sequence, so a larger design begins with a smaller one. Powers of two
   * are the most even.
   */
  public static Dataset<Row> sobol(SparkSession spark, Bounds bounds, int runs, long seed) {
    Space space = checked(bounds, runs);
    return frame(spark, space, QuasiRandom.points(0, runs, space.size(), seed));
  }

  private static Space checked(Bounds bounds, int runs) {
    Space space = bounds.space();
    long most = Math.min(MAX_CELLS / 10, MAX_CELLS / space.size());
    if (runs < 1 || runs > most) {
      throw new IllegalArgumentException(
          "A design of %d inputs has from 1 to %d runs, not %d"
              .formatted(space.size(), most, runs));
    }
    return space;
  }

  private static Dataset<Row> frame(SparkSession spark, Space space, Matrix places) {
    return new FrameBuilder(space.at(places)).withWhole(space::isWhole).build(spark);
  }
}
