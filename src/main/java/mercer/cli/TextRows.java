package mercer.cli;

import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.io.IOUtils;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/**
 * Turns the records of text files into rows, and names the line of anything wrong.
 *
 * @param places the index of each reader's column
 * @param withText whether the cells follow once more, as text
 */
record TextRows(
    List<CellReader> readers, List<Integer> places, boolean missingAllowed, boolean withText)
    implements Serializable {
  private static final Pattern TOTAL = Pattern.compile("(?i)(grand )?totals?:?");

  /** The rows of one file, inside a task. */
  Iterator<Row> read(Records file) {
    TaskContext.get()
        .addTaskCompletionListener((TaskCompletionListener) unused -> IOUtils.closeQuietly(file));
    return new Iterator<>() {
      private String @Nullable [] upcoming = file.next();

      @Override
      public boolean hasNext() {
        return upcoming != null;
      }

      @Override
      public Row next() {
        String[] cells = upcoming;
        if (cells == null) {
          throw new NoSuchElementException();
        }
        String place = file.place();
        upcoming = file.next();
        // Scoring a sum does no harm, but learning from it or evaluating on it does.
        if (upcoming == null && !withText && TOTAL.matcher(cells[0].strip()).matches()) {
          throw new IllegalArgumentException(
              place + ": the last row is a total, not an observation; delete it");
        }
        @Nullable Object[] values = values(cells, place);
        if (!missingAllowed && missing(values).findAny().isPresent()) {
          throw refusal(cells, place, upcoming, file);
        }
        return RowFactory.create(values);
      }
    };
  }

  private @Nullable Object[] values(String[] cells, String place) {
    @Nullable Object[] values = new Object[withText ? 2 * cells.length : cells.length];
    for (int start = 0; start < values.length; start += cells.length) {
      System.arraycopy(cells, 0, values, start, cells.length);
    }
    try {
      for (int reader = 0; reader < readers.size(); reader++) {
        values[places.get(reader)] = readers.get(reader).read(cells[places.get(reader)]);
      }
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(place + ": " + e.getMessage(), e);
    }
    return values;
  }

  /** The readers that found no value. */
  private IntStream missing(@Nullable Object[] values) {
    return IntStream.range(0, readers.size()).filter(reader -> values[places.get(reader)] == null);
  }

  /** The error for a file's first incomplete record, with the counts of the rest. */
  private IllegalArgumentException refusal(
      String[] first, String place, String @Nullable [] second, Records rest) {
    Gaps gaps = new Gaps(readers.stream().map(CellReader::column).toList());
    int reader = count(values(first, place), gaps)[0];
    for (String[] cells = second; cells != null; cells = rest.next()) {
      count(values(cells, rest.place()), gaps);
    }
    String cell = Names.tidy(first[places.get(reader)]);
    return new IllegalArgumentException(
        "%s: column '%s' has %s. In this file %s"
            .formatted(
                place,
                readers.get(reader).column(),
                cell.isEmpty() ? "an empty cell" : "'" + cell + "'",
                gaps.explain()));
  }

  private int[] count(@Nullable Object[] values, Gaps gaps) {
    int[] missing = missing(values).toArray();
    IntStream.of(missing).forEach(reader -> gaps.add(reader, 1));
    gaps.addRows(Math.min(1, missing.length));
    return missing;
  }
}
