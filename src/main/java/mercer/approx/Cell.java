package mercer.approx;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import mercer.data.Numbers;
import org.apache.commons.math3.util.KthSelector;

/** The rows of one level in one region, as a k-d tree. Node k has the children 2k and 2k + 1. */
public final class Cell implements Serializable {
  private static final long serialVersionUID = 1L;

  /** Long enough for vector instructions to pay. */
  static final int LEAF_ROWS = 128;

  /** What a search knows of a cell before it fetches it. */
  public record Outline(int level, int rows, Box box) implements Serializable {}

  private final int level;
  private final Ranked rows;
  private final double[][] coordinates;
  private final Box[] boxes;

  /** {@code metric} gives the axes; a search may bring other scales. */
  public Cell(int level, Ranked unordered, Metric metric) {
    this.level = level;
    int[] order = IntStream.range(0, unordered.size()).toArray();
    boxes = new Box[4 * Integer.highestOneBit(order.length / LEAF_ROWS + 1)];
    grow(1, 0, order.length, order, metric.coordinates(unordered.rows().inputs()), metric);
    rows = unordered.select(order);
    coordinates = metric.coordinates(rows.rows().inputs());
  }

  public Outline outline() {
    return new Outline(level, rows.size(), boxes[1]);
  }

  public Ranked rows() {
    return rows;
  }

  /** Offers each search the rows that may be among its nearest, as rows of cell {@code index}. */
  void offer(int index, List<Search> searches, Metric metric) {
    double[] distances = new double[rows.size()];
    searches.forEach(
        search -> new Visit(index, search, metric, distances).descend(1, 0, rows.size()));
  }

  private void grow(int node, int from, int to, int[] order, double[][] points, Metric metric) {
    boxes[node] = Box.around(points, order, from, to);
    if (to - from > LEAF_ROWS) {
      int middle = (from + to) >>> 1;
      halve(points[metric.widest(boxes[node])], order, from, to);
      grow(2 * node, from, middle, order, points, metric);
      grow(2 * node + 1, middle, to, order, points, metric);
    }
  }

  /** Puts the rows below the median first and those above it last. */
  private static void halve(double[] values, int[] order, int from, int to) {
    int[] members = Arrays.copyOfRange(order, from, to);
    double[] keys = new Numbers(values).select(members).values();
    double median = new KthSelector().select(keys.clone(), null, keys.length / 2);
    int low = from;
    int high = to;
    for (int k = 0; k < keys.length; k++) {
      if (keys[k] != median) {
        order[keys[k] < median ? low++ : --high] = members[k];
      }
    }
    for (int k = 0; low < high; k++) {
      if (keys[k] == median) {
        order[low++] = members[k];
      }
    }
  }

  private final class Visit {
    private final int index;
    private final Search search;
    private final Metric metric;
    private final double[] distances;

    Visit(int index, Search search, Metric metric, double[] distances) {
      this.index = index;
      this.search = search;
      this.metric = metric;
      this.distances = distances;
    }

    void descend(int node, int from, int to) {
      if (to - from <= LEAF_ROWS) {
        scan(from, to);
        return;
      }
      int middle = (from + to) >>> 1;
      double left = metric.distance(search.point(), boxes[2 * node]);
      double right = metric.distance(search.point(), boxes[2 * node + 1]);
      if (left <= right && search.reaches(left)) {
        descend(2 * node, from, middle);
      }
      if (search.reaches(right)) {
        descend(2 * node + 1, middle, to);
      }
      if (left > right && search.reaches(left)) {
        descend(2 * node, from, middle);
      }
    }

    private void scan(int from, int to) {
      metric.distances(search.point(), coordinates, distances, from, to);
      for (int row = from; row < to; row++) {
        if (search.reaches(distances[row])
            && !search.gap().hides(metric, coordinates, row, rows.rank(row))) {
          search.offer(distances[row], rows.rank(row), index, row);
        }
      }
    }
  }
}
