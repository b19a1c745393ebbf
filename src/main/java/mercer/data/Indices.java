package mercer.data;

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
}
