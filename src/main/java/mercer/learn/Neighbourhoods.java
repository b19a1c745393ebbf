package mercer.learn;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import mercer.data.Inputs;
import mercer.kernel.Kernel;
import mercer.kernel.Parameter;

/**
 * Blocks of nearby rows, by k-d splits in length-scaled space. Their likelihoods add up to a close
 * stand-in for that of all rows, since most of what predicts a row is in its block.
 */
final class Neighbourhoods {
  private static final double GOLDEN_RATIO = 1.618033988749895;

  private final Inputs inputs;
  private final double[] inverseLengths;
  private final List<int[]> leaves = new ArrayList<>();

  private Neighbourhoods(Inputs inputs, Kernel kernel) {
    this.inputs = inputs;
    inverseLengths = new double[inputs.schema().size()];
    for (Parameter parameter : kernel.parameters()) {
      if (parameter.role() == Parameter.Role.LENGTH) {
        for (int input : parameter.inputs()) {
          inverseLengths[input] = Math.max(inverseLengths[input], 1 / parameter.value());
        }
      }
    }
  }

  /**
   * Cuts the rows into {@code count} equal blocks and returns {@code wanted} of them, spread
   * evenly. With a kernel that has no length, the blocks are runs of the rows as they come.
   */
  static List<int[]> of(Inputs inputs, Kernel kernel, int count, int wanted) {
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
      double spread = inverseLengths[input] * inputs.numbers(input).select(rows).spread();
      // The margin keeps round-off, and so the choice of units, from deciding a tie.
      if (spread > widestSpread * (1 + 1e-6)) {
        widest = input;
        widestSpread = spread;
      }
    }
    int[] sorted = widestSpread == 0 ? rows : sortedBy(widest, rows);
    int cut = (int) ((long) rows.length * (count / 2) / count);
    split(Arrays.copyOfRange(sorted, 0, cut), count / 2);
    split(Arrays.copyOfRange(sorted, cut, sorted.length), count - count / 2);
  }

  private int[] sortedBy(int input, int[] rows) {
    Comparator<Integer> order = inputs.numbers(input)::compare;
    return Arrays.stream(rows).boxed().sorted(order).mapToInt(Integer::intValue).toArray();
  }
}
