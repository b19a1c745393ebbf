package mercer.data;

import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Lists of rows. */
public final class Indices {
  private Indices() {}

  /** The rows 0 to {@code count - 1} by their keys, in rising order of both. */
  public static <K extends Comparable<K>> Map<K, int[]> by(int count, IntFunction<K> key) {
    Map<K, IntStream.Builder> members = new HashMap<>();
    for (int row = 0; row < count; row++) {
      members.computeIfAbsent(key.apply(row), unused -> IntStream.builder()).add(row);
    }
    Map<K, int[]> lists = new TreeMap<>();
    members.forEach((own, rows) -> lists.put(own, rows.build().toArray()));
    return lists;
  }

  /** For an order of all rows, the place of each row in it. */
  public static int[] inverse(int[] order) {
    int[] places = new int[order.length];
    IntStream.range(0, order.length).forEach(place -> places[order[place]] = place);
    return places;
  }

  /** The rows from the largest value to the smallest; ties stay in order. */
  public static int[] descending(double[] values) {
    return sorted(
        IntStream.range(0, values.length).toArray(),
        Comparator.comparingDouble(row -> -values[row]));
  }

  public static int[] sorted(int[] rows, Comparator<Integer> order) {
    return IntStream.of(rows).boxed().sorted(order).mapToInt(Integer::intValue).toArray();
  }
}
