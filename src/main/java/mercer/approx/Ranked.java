package mercer.approx;

import java.io.Serializable;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import mercer.data.Numbers;
import mercer.data.Observations;

/**
 * Training rows in a random order that needs no sorting.
 *
 * @param ranks each row's place in that order, from 0 to 1; those below any value are a sample
 */
public record Ranked(Observations rows, Numbers ranks) implements Serializable {
  /** The rows of one or more parts, in order. */
  public static Ranked concat(List<Ranked> parts) {
    return new Ranked(
        Observations.concat(parts.stream().map(Ranked::rows).toList()),
        Numbers.concat(parts.stream().map(Ranked::ranks).toList()));
  }

  public int size() {
    return ranks.size();
  }

  double rank(int row) {
    return ranks.values()[row];
  }

  Ranked select(int[] chosen) {
    return new Ranked(rows.select(chosen), ranks.select(chosen));
  }

  Ranked where(IntPredicate test) {
    return select(IntStream.range(0, size()).filter(test).toArray());
  }

  /** This share of the rows, roughly. */
  public Ranked below(double share) {
    return share >= 1 ? this : where(row -> rank(row) < share);
  }

  /** The first rows, or all if there are no more. */
  Ranked first(int count) {
    return count >= size() ? this : select(IntStream.range(0, count).toArray());
  }

  Ranked sorted() {
    return select(
        IntStream.range(0, size()).boxed().sorted(ranks::compare).mapToInt(row -> row).toArray());
  }
}
