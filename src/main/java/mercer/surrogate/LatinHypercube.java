package mercer.surrogate;

import java.util.Random;
import mercer.data.Hashes;
import mercer.linalg.Matrix;

/**
 * A design with one run in each of n equal slices of every axis. Swaps within an axis keep that,
 * and are taken where they lower the sum of the inverse eighth powers of the distances, which
 * pushes the closest runs apart.
 */
public final class LatinHypercube {

  private static final int SWAPS_PER_ENTRY = 30;

  /**
   * The differences that all swaps may compute together. A large design is even enough as it is
   * drawn.
   */
  private static final double BUDGET = 4e8;

  private final Matrix places;

  private LatinHypercube(Matrix places) {
    this.places = places;
  }

  /** A row for each run. */
  public static Matrix places(int runs, int dimensions, long seed) {
    Random random = new Random(Hashes.of(seed));
    LatinHypercube design = new LatinHypercube(new Matrix(runs, dimensions));
    for (int axis = 0; axis < dimensions; axis++) {
      for (int run = 0; run < runs; run++) {
        design.places.set(run, axis, (run + random.nextDouble()) / runs);
        design.swap(axis, run, random.nextInt(run + 1));
      }
    }
    double entries = (double) runs * dimensions;
    for (int left = (int) Math.min(SWAPS_PER_ENTRY * entries, BUDGET / (4 * entries));
        left > 0 && dimensions > 1;
        left--) {
      int axis = random.nextInt(dimensions);
      int one = random.nextInt(runs);
      int other = random.nextInt(runs);
      double before = design.crowding(one) + design.crowding(other);
      design.swap(axis, one, other);
      if (design.crowding(one) + design.crowding(other) > before) {
        design.swap(axis, one, other);
      }
    }
    return design.places;
  }

  private void swap(int axis, int one, int other) {
    double kept = places.get(one, axis);
    places.set(one, axis, places.get(other, axis));
    places.set(other, axis, kept);
  }

  private double crowding(int run) {
    double sum = 0;
    for (int other = 0; other < places.rows(); other++) {
      double squared = 0;
      for (int axis = 0; axis < places.columns(); axis++) {
        double gap = places.get(other, axis) - places.get(run, axis);
        squared += gap * gap;
      }
      sum += other == run ? 0 : 1 / (squared * squared * squared * squared);
    }
    return sum;
  }
}
