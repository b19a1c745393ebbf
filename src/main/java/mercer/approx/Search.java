package mercer.approx;

import mercer.data.Hashes;

/**
 * One query's nearest rows so far, as a heap with the farthest on top. Distances are compared in
 * single precision and ties go by a hash of the rank, so that on a regular grid round-off picks no
 * neighbour.
 */
final class Search {
  private final double[] point;
  private final Gap gap;
  private final float beyond;
  private final float[] distances;
  private final double[] ranks;
  private final long[] places;
  private int size;
  private float reach = Float.POSITIVE_INFINITY;

  /** For {@code count} rows, of those whose squared distance is more than {@code beyond}. */
  Search(double[] point, Gap gap, int count, float beyond) {
    this.point = point;
    this.gap = gap;
    this.beyond = beyond;
    distances = new float[count];
    ranks = new double[count];
    places = new long[count];
  }

  double[] point() {
    return point;
  }

  Gap gap() {
    return gap;
  }

  /** The next search for the same query, which starts where this one ended. */
  Search further(int count) {
    return new Search(point, gap, count, size == 0 ? beyond : distances[0]);
  }

  /** Whether a row at this squared distance could still get in. */
  boolean reaches(double distance) {
    return (float) distance <= reach;
  }

  void offer(double distance, double rowRank, int cell, int row) {
    // By the rank itself, copies of a point would all be drawn from the thinnest level.
    double rank = Hashes.uniform(Hashes.combine(0, Double.doubleToRawLongBits(rowRank)));
    float rounded = (float) distance;
    if (rounded <= beyond) {
      return;
    }
    int slot;
    if (size < places.length) {
      for (slot = size++;
          slot > 0 && !isFarther((slot - 1) / 2, rounded, rank);
          slot = (slot - 1) / 2) {
        move((slot - 1) / 2, slot);
      }
    } else if (isFarther(0, rounded, rank)) {
      slot = vacate(rounded, rank);
    } else {
      return;
    }
    distances[slot] = rounded;
    ranks[slot] = rank;
    places[slot] = (long) cell << Integer.SIZE | row;
    reach = size < places.length ? reach : distances[0];
  }

  /**
   * Empties the heap into the cell and row of each one found, as two halves of a long, nearest
   * first.
   */
  long[] drain() {
    long[] sorted = new long[size];
    while (size > 0) {
      sorted[--size] = places[0];
      move(size, vacate(distances[size], ranks[size]));
    }
    return sorted;
  }

  /** Drops the top, and returns the slot in which a row like this belongs. */
  private int vacate(float distance, double rank) {
    int slot = 0;
    for (int child = 1; child < size; child = 2 * slot + 1) {
      if (child + 1 < size && isFarther(child + 1, distances[child], ranks[child])) {
        child++;
      }
      if (!isFarther(child, distance, rank)) {
        break;
      }
      move(child, slot);
      slot = child;
    }
    return slot;
  }

  private boolean isFarther(int slot, float distance, double rank) {
    return distances[slot] > distance || (distances[slot] == distance && ranks[slot] > rank);
  }

  private void move(int from, int to) {
    distances[to] = distances[from];
    ranks[to] = ranks[from];
    places[to] = places[from];
  }
}
