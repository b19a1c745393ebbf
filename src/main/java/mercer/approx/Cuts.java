package mercer.approx;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import mercer.data.Indices;
import mercer.data.Numbers;

/**
 * How rows are dealt into cells. Level 0 has all rows and each further level an eighth of the one
 * before, down to a few hundred. A level is cut into cells of a few megabytes by the k-d splits of
 * a sample. The cuts bear on the speed of a search, never on its result.
 */
public final class Cuts implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final int THINNING = 8;
  private static final int MAX_TOP_ROWS = 500;
  private static final int SAMPLE_ROWS_PER_CELL = 200;

  private sealed interface Node extends Serializable {}

  private record Leaf(int cell) implements Node {}

  /** Ranks part the rows that lie on the cut, so that copies of a point fill many cells. */
  private record Split(int axis, double value, double rank, Node below, Node above)
      implements Node {}

  private final Metric metric;
  private final List<Node> roots = new ArrayList<>();
  private final List<Integer> cellLevels = new ArrayList<>();

  /** {@code sample} is in the order of its ranks. */
  Cuts(Metric metric, Ranked sample, long rows, int cellRows) {
    this.metric = metric;
    do {
      int cells = (int) Math.ceil(rows * share(roots.size()) / cellRows);
      Ranked few = sample.first((int) Math.min(sample.size(), (long) SAMPLE_ROWS_PER_CELL * cells));
      roots.add(
          split(
              metric.coordinates(few.rows().inputs()),
              few.ranks(),
              IntStream.range(0, few.size()).toArray(),
              cells));
    } while (rows * share(roots.size() - 1) > MAX_TOP_ROWS);
  }

  /** The ranks below this are in a level. */
  static double share(int level) {
    return Math.pow(THINNING, -level);
  }

  public int cells() {
    return cellLevels.size();
  }

  /** The rows of a part that belong to each cell, in the order of the cells. */
  public Map<Integer, Ranked> deal(Ranked part) {
    Map<Integer, Ranked> dealt = new TreeMap<>();
    for (int level = 0; level < roots.size(); level++) {
      Node root = roots.get(level);
      Ranked rows = part.below(share(level));
      double[][] coordinates = metric.coordinates(rows.rows().inputs());
      Indices.by(rows.size(), row -> cellOf(root, coordinates, row, rows.rank(row)))
          .forEach((cell, members) -> dealt.put(cell, rows.select(members)));
    }
    return dealt;
  }

  /** Makes a cell of all rows that were dealt to it. */
  public Cell cell(int index, Ranked rows) {
    return new Cell(cellLevels.get(index), rows, metric);
  }

  private static int cellOf(Node root, double[][] coordinates, int row, double rank) {
    Node node = root;
    while (node instanceof Split split) {
      double value = coordinates[split.axis][row];
      node =
          value < split.value || (value == split.value && rank < split.rank)
              ? split.below
              : split.above;
    }
    return ((Leaf) node).cell;
  }

  private Node split(double[][] coordinates, Numbers ranks, int[] rows, int cells) {
    if (cells == 1 || rows.length < cells) {
      cellLevels.add(roots.size());
      return new Leaf(cellLevels.size() - 1);
    }
    int axis = metric.widest(Box.around(coordinates, rows, 0, rows.length));
    Comparator<Integer> byValue = new Numbers(coordinates[axis])::compare;
    int[] sorted = Indices.sorted(rows, byValue.thenComparing(ranks::compare));
    int cut = (int) ((long) rows.length * (cells / 2) / cells);
    return new Split(
        axis,
        coordinates[axis][sorted[cut]],
        ranks.values()[sorted[cut]],
        split(coordinates, ranks, Arrays.copyOfRange(sorted, 0, cut), cells / 2),
        split(coordinates, ranks, Arrays.copyOfRange(sorted, cut, rows.length), cells - cells / 2));
  }
}
