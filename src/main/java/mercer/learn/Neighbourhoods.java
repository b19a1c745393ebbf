package mercer.learn;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import mercer.data.Indices;
import mercer.data.Inputs;
import mercer.data.Numbers;
import mercer.kernel.Kernel;
import mercer.kernel.PreparedInputs;
import mercer.linalg.Matrix;

/**
 * Blocks of nearby rows, by k-d splits in length-scaled space. Their likelihoods add up to a close
 * stand-in for that of all rows, since most of what predicts a row is in its block.
 */
public final class Neighbourhoods {
  private static final double GOLDEN_RATIO = 1.618033988749895;

  private final Inputs inputs;
  private final Kernel kernel;
  private final double[] inverseLengths;
  private final List<int[]> leaves = new ArrayList<>();

  private Neighbourhoods(Inputs inputs, Kernel kernel) {
    this.inputs = inputs;
    this.kernel = kernel;
    inverseLengths = kernel.inverseLengths(inputs.schema());
  }

  /**
   * Cuts the rows into {@code count} equal blocks and returns {@code wanted} of them, spread
   * evenly. With numbers alone and no length, the blocks are runs of the rows as they come.
   */
  public static List<int[]> of(Inputs inputs, Kernel kernel, int count, int wanted) {
    Neighbourhoods tree = new Neighbourhoods(inputs, kernel);
    tree.split(IntStream.range(0, inputs.rows()).toArray(), count);
    List<int[]> chosen = new ArrayList<>();
    for (int k = 0; k < wanted; k++) {
      int first = k * count / wanted;
      int choices = (k + 1) * count / wanted - first;
      // A fixed offset would take the same side of the last splits every time.
      chosen.add(tree.leaves.get(first + (int) (k * GOLDEN_RATIO % 1 * choices)));
    }
    return chosen;
  }

  private void split(int[] rows, int count) {
    if (count == 1) {
      leaves.add(rows);
      return;
    }
    int widest = 0;
    double widestSpread = 0;
    for (int input = 0; input < inverseLengths.length; input++) {
      double spread =
          inverseLengths[input] == 0
              ? 0
              : inverseLengths[input] * inputs.numbers(input).select(rows).spread();
      // The margin keeps round-off, and so the choice of units, from deciding a tie.
      if (spread > widestSpread * (1 + 1e-6)) {
        widest = input;
        widestSpread = spread;
      }
    }
    int[] sorted =
        widestSpread > 0
            ? Indices.sorted(rows, inputs.numbers(widest)::compare)
            : sortedByLikeness(rows);
    int cut = (int) ((long) rows.length * (count / 2) / count);
    split(Arrays.copyOfRange(sorted, 0, cut), count / 2);
    split(Arrays.copyOfRange(sorted, cut, sorted.length), count - count / 2);
  }

  /** Symbols have no axis to cut across, so the cut falls between two rows that are unlike. */
  private int[] sortedByLikeness(int[] rows) {
    if (inputs.schema().where(type -> !type.isQuantity()).isEmpty()) {
      return rows;
    }
    Inputs block = inputs.select(rows);
    PreparedInputs prepared = new PreparedInputs(kernel, block);
    Numbers toOne = likeness(prepared, block, least(likeness(prepared, block, 0)));
    Numbers toOther = likeness(prepared, block, least(toOne));
    int[] order =
        Indices.sorted(
            IntStream.range(0, rows.length).toArray(),
            Comparator.comparingDouble(i -> toOne.values()[i] - toOther.values()[i]));
    return Arrays.stream(order).map(i -> rows[i]).toArray();
  }

  /** The correlation of each row with one of them. */
  private Numbers likeness(PreparedInputs prepared, Inputs block, int row) {
    Matrix column = prepared.cross(new PreparedInputs(kernel, block.slice(row, row + 1)));
    double[] variances = prepared.diagonal();
    Arrays.setAll(
        column.values(),
        i -> column.get(i, 0) / Math.sqrt(variances[i] * variances[row] + Double.MIN_NORMAL));
    return new Numbers(column.values());
  }

  private static int least(Numbers values) {
    return IntStream.range(0, values.size()).boxed().min(values::compare).orElseThrow();
  }
}
