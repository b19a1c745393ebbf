package mercer.frame;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import mercer.data.Observations;
import org.apache.commons.collections4.iterators.PeekingIterator;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/**
 * Cuts rows that are sorted by key into groups. The key is each row's last field.
 *
 * @param keyName its column
 * @param maxBytes a group that takes more is cut short just beyond that
 */
record GroupReader(BatchReader reader, String keyName, long maxBytes) implements Serializable {
  Iterator<Group> groups(Iterator<Row> source) {
    PeekingIterator<Row> rows = new PeekingIterator<>(source);
    return Stream.generate(() -> rows.hasNext() ? next(rows) : Optional.<Group>empty())
        .takeWhile(group -> group.isPresent() || rows.hasNext())
        .flatMap(Optional::stream)
        .iterator();
  }

  /** The next group, unless its key is missing. */
  private Optional<Group> next(PeekingIterator<Row> rows) {
    String key = key(rows.peek());
    if (key == null && reader.reader().strict()) {
      throw new IllegalArgumentException(
          "Column '"
              + keyName
              + "' has a null or NaN key; fill it in, or set handleInvalid to skip or keep");
    }
    Iterator<Row> own =
        new Iterator<>() {
          @Override
          public boolean hasNext() {
            return rows.hasNext() && Objects.equals(key(rows.peek()), key);
          }

          @Override
          public Row next() {
            return rows.next();
          }
        };
    List<Observations> batches = new ArrayList<>();
    Iterator<Observations> read = reader.batches(own, reader.batchRows());
    for (long bytes = 0;
        key != null && bytes <= maxBytes && read.hasNext();
        bytes += batches.get(batches.size() - 1).bytes()) {
      batches.add(read.next());
    }
    own.forEachRemaining(unread -> {});
    return key == null
        ? Optional.empty()
        : Optional.of(new Group(key, batches.isEmpty() ? null : Observations.concat(batches)));
  }

  private static @Nullable String key(Row row) {
    return row.getString(row.size() - 1);
  }
}
