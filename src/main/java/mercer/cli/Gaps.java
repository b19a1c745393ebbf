package mercer.cli;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Counts missing values by column, for the error that refuses them. */
final class Gaps {
  private static final int SHOWN_COLUMNS = 8;

  private final List<String> columns;
  private final long[] counts;
  private long rows;

  Gaps(List<String> columns) {
    this.columns = columns;
    counts = new long[columns.size()];
  }

  void addRows(long incomplete) {
    rows += incomplete;
  }

  void add(int column, long count) {
    counts[column] += count;
  }

  /** The counts, largest first, and the remedy. */
  String explain() {
    List<String> parts =
        IntStream.range(0, counts.length)
            .filter(column -> counts[column] > 0)
            .boxed()
            .sorted((left, right) -> Long.compare(counts[right], counts[left]))
            .map(column -> "%d in '%s'".formatted(counts[column], columns.get(column)))
            .toList();
    return "%s missing or infinite values (%s%s); fill them in, or add --set handleInvalid=skip (or keep)"
        .formatted(
            rows == 1 ? "1 row has" : rows + " rows have",
            parts.stream().limit(SHOWN_COLUMNS).collect(Collectors.joining(", ")),
            parts.size() > SHOWN_COLUMNS ? ", ..." : "");
  }
}
