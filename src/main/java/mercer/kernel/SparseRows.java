package mercer.kernel;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import mercer.data.Hashes;
import mercer.data.Inputs;
import mercer.data.Symbol;
import mercer.data.Symbols;
import mercer.linalg.Vectors;
import org.jspecify.annotations.Nullable;

/**
 * The dot product of sparse features with 64-bit keys: the entries of vectors, the members of sets,
 * n-grams or subtrees. An index from keys to rows makes a pair cost only what the two share.
 */
final class SparseRows implements Parameterless {
  private final long[][] keys;
  private final double[][] values;
  private @Nullable Index index;

  /** Collects one row's features; the values of a repeated key add up. */
  static final class Bag {
    /** Each takes about 90 bytes here. */
    private static final int MAX_FEATURES = 1_000_000;

    private final Map<Long, Double> features = new TreeMap<>();
    private int input;

    void add(long key, double value) {
      features.merge(Hashes.combine(input, key), value, Double::sum);
      checkSize();
    }

    /** Adds a member of a set, however often it comes. */
    void include(long key) {
      features.put(Hashes.combine(input, key), 1.0);
      checkSize();
    }

    private void checkSize() {
      if (features.size() > MAX_FEATURES) {
        throw new IllegalArgumentException(
            "A row has more than %d different n-grams, members, subtrees or entries, the limit; shorten it, or use shorter n-grams"
                .formatted(MAX_FEATURES));
      }
    }
  }

  private SparseRows(int rows) {
    keys = new long[rows][];
    values = new double[rows][];
  }

  /** The features of each of the inputs, side by side. A number is a vector with one entry. */
  static SparseRows of(Inputs batch, List<Integer> on, BiConsumer<Symbol, Bag> features) {
    SparseRows rows = new SparseRows(batch.rows());
    for (int row = 0; row < batch.rows(); row++) {
      Bag bag = new Bag();
      for (int input : on) {
        bag.input = input;
        if (batch.columns().get(input) instanceof Symbols symbols) {
          features.accept(symbols.values().get(row), bag);
        } else if (batch.numbers(input).values()[row] != 0) {
          features.accept(
              new Symbol.Sparse(new int[1], new double[] {batch.numbers(input).values()[row]}),
              bag);
        }
      }
      rows.keys[row] = bag.features.keySet().stream().mapToLong(Long::longValue).toArray();
      rows.values[row] = bag.features.values().stream().mapToDouble(Double::doubleValue).toArray();
    }
    return rows;
  }

  @Override
  public double[] diagonal() {
    return Arrays.stream(values)
        .mapToDouble(row -> Vectors.dot(row, 0, row, 0, row.length))
        .toArray();
  }

  @Override
  public void fill(Kernel.Rows right, Block out) {
    SparseRows other = (SparseRows) right;
    Index lists = index();
    for (int j = 0; j < out.width(); j++) {
      double[] sum = out.cleared(out.column(j));
      long[] wanted = other.keys[out.first() + j];
      double[] factors = other.values[out.first() + j];
      for (int k = 0; k < wanted.length; k++) {
        int found = lists.find(wanted[k]);
        if (found >= 0) {
          lists.addTo(sum, found, factors[k], out.from(), out.to());
        }
      }
    }
  }

  @Override
  public double[] feature(Random random, boolean gaussian) {
    Index lists = index();
    long seed = random.nextLong();
    double[] sum = new double[keys.length];
    for (int key = 0; key < lists.keys.length; key++) {
      lists.addTo(
          sum,
          key,
          new Random(Hashes.combine(seed, lists.keys[key])).nextGaussian(),
          0,
          sum.length);
    }
    return sum;
  }

  /** |x - y|² by differences, for rows so close that dot products would cancel. */
  double squaredDistance(int row, SparseRows other, int otherRow) {
    long[] own = keys[row];
    long[] others = other.keys[otherRow];
    double sum = 0;
    for (int a = 0, b = 0; a < own.length || b < others.length; ) {
      int order = a == own.length ? 1 : b == others.length ? -1 : Long.compare(own[a], others[b]);
      double difference =
          (order <= 0 ? values[row][a++] : 0) - (order >= 0 ? other.values[otherRow][b++] : 0);
      sum += difference * difference;
    }
    return sum;
  }

  private synchronized Index index() {
    if (index == null) {
      index = new Index(keys, values);
    }
    return index;
  }

  /** For each key, its rows in rising order and their values. A common key has a dense column. */
  private static final class Index {
    /** A vector loop over all rows beats a scattered one over this part of them. */
    private static final int DENSE = 6;

    final long[] keys;
    private final int shift;

    /**
     * Where the keys with each value of their first bits start. They are hashes, so few share one.
     */
    private final int[] starts;

    private final int[][] rows;
    private final double[][] values;

    Index(long[][] keysByRow, double[][] valuesByRow) {
      long[] all = Arrays.stream(keysByRow).flatMapToLong(Arrays::stream).sorted().toArray();
      int[] firsts =
          IntStream.rangeClosed(0, all.length)
              .filter(i -> i == 0 || i == all.length || all[i] != all[i - 1])
              .toArray();
      keys = Arrays.stream(firsts, 0, firsts.length - 1).mapToLong(i -> all[i]).toArray();
      shift = Long.numberOfLeadingZeros(keys.length + 1L);
      starts = new int[bucket(Long.MAX_VALUE) + 2];
      Arrays.stream(keys).forEach(key -> starts[bucket(key) + 1]++);
      Arrays.setAll(starts, bucket -> bucket == 0 ? 0 : starts[bucket - 1] + starts[bucket]);
      rows = new int[keys.length][];
      values = new double[keys.length][];
      for (int key = 0; key < keys.length; key++) {
        int count = firsts[key + 1] - firsts[key];
        boolean dense = count * DENSE > keysByRow.length;
        rows[key] = new int[dense ? 0 : count];
        values[key] = new double[dense ? keysByRow.length : count];
      }
      int[] filled = new int[keys.length];
      for (int row = 0; row < keysByRow.length; row++) {
        for (int k = 0; k < keysByRow[row].length; k++) {
          int key = find(keysByRow[row][k]);
          if (rows[key].length == 0) {
            values[key][row] = valuesByRow[row][k];
          } else {
            rows[key][filled[key]] = row;
            values[key][filled[key]++] = valuesByRow[row][k];
          }
        }
      }
    }

    /** The place of a key, or a negative number. */
    int find(long key) {
      return Arrays.binarySearch(keys, starts[bucket(key)], starts[bucket(key) + 1], key);
    }

    private int bucket(long key) {
      return (int) ((key ^ Long.MIN_VALUE) >>> shift);
    }

    void addTo(double[] sum, int key, double factor, int from, int to) {
      int[] places = rows[key];
      double[] entries = values[key];
      if (places.length == 0) {
        Vectors.addScaled(factor, entries, sum, from, to);
        return;
      }
      int end = places[places.length - 1] < to ? places.length : Arrays.binarySearch(places, to);
      for (int k = (end < 0 ? -end - 1 : end) - 1; k >= 0 && places[k] >= from; k--) {
        sum[places[k]] += factor * entries[k];
      }
    }
  }
}
