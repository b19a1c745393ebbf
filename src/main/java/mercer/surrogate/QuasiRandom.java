package mercer.surrogate;

import java.util.stream.LongStream;
import mercer.data.Hashes;
import mercer.linalg.Matrix;
import org.apache.commons.math3.random.SobolSequenceGenerator;

/**
 * Sobol points with a random digital shift, which keeps them as even as they were and makes each
 * one uniform.
 */
public final class QuasiRandom {

  /** The direction numbers end here, so any further coordinates are plain random. */
  private static final int MAX_DIMENSIONS = 1000;

  private static final int BITS = 52;

  private QuasiRandom() {}

  /** A row for each of {@code count} points of the sequence, from point {@code first} on. */
  public static Matrix points(int first, int count, int dimensions, long seed) {
    SobolSequenceGenerator sequence =
        new SobolSequenceGenerator(Math.min(dimensions, MAX_DIMENSIONS));
    long[] shifts = LongStream.range(0, dimensions).map(axis -> Hashes.of(seed, axis)).toArray();
    Matrix points = new Matrix(count, dimensions);
    for (int row = 0; row < count; row++) {
      double[] point = row == 0 ? sequence.skipTo(first) : sequence.nextVector();
      for (int axis = 0; axis < dimensions; axis++) {
        long digits =
            axis < point.length
                ? (long) Math.scalb(point[axis], BITS) << (Long.SIZE - BITS)
                : Hashes.combine(shifts[axis], first + row);
        points.set(row, axis, Hashes.uniform(digits ^ shifts[axis]));
      }
    }
    return points;
  }
}
