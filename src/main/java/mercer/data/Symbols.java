package mercer.data;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** A column of texts, sequences, graphs or sparse vectors, ordered by their digests. */
public final class Symbols implements Column {
  private static final long serialVersionUID = 1L;

  private final Symbol[] values;
  private final long[] digests;

  /** See {@link Inputs#remembered}. */
  final SoftCache<Object, Object> derived = new SoftCache<>();

  public Symbols(List<? extends Symbol> values) {
    this(values.toArray(Symbol[]::new), values.stream().mapToLong(Symbol::digest).toArray());
  }

  private Symbols(Symbol[] values, long[] digests) {
    this.values = values;
    this.digests = digests;
  }

  public List<Symbol> values() {
    return Collections.unmodifiableList(Arrays.asList(values));
  }

  @Override
  public long[] codes() {
    return digests;
  }

  @Override
  public int size() {
    return values.length;
  }

  @Override
  public Symbols select(int[] rows) {
    return new Symbols(
        Arrays.stream(rows).mapToObj(row -> values[row]).toArray(Symbol[]::new),
        Arrays.stream(rows).mapToLong(row -> digests[row]).toArray());
  }

  @Override
  public Symbols slice(int from, int to) {
    return new Symbols(Arrays.copyOfRange(values, from, to), Arrays.copyOfRange(digests, from, to));
  }

  @Override
  public int compare(int row, int otherRow) {
    return Long.compare(digests[row], digests[otherRow]);
  }
}
