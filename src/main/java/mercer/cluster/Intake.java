package mercer.cluster;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;

/**
 * Brings records to the driver in order, but never more of them than its heap has room for. Tasks
 * send their records only while they are within a share of that room, and otherwise just their
 * size. Those partitions are read again once it is known that all will fit.
 *
 * @param first how many records are wanted, if there are so many
 * @param maxRecords with more than this many, none are returned
 * @param countOn whether records that are too large are still counted, so that too many of them
 *     give nothing in place of an error
 */
public record Intake(long first, int maxRecords, boolean countOn) {
  /** Records are copied up to four times between a task and the driver's own arrays. */
  private static final int COPIES = 5;

  /** What tasks may send before the total is known: half of Spark's default maxResultSize. */
  private static final long MAX_UNSEEN_BYTES = 512L << 20;

  private static final long MAX_UNSEEN_TASK_BYTES = 64L << 20;

  /** What a task read. It has no records if they took more than it might send. */
  private record Part(int partition, long count, long bytes, List<byte[]> records)
      implements Serializable {
    boolean isWhole() {
      return records.size() == count;
    }

    Part first(long wanted) {
      return wanted >= count
          ? this
          : new Part(
              partition,
              wanted,
              (long) ((double) bytes * wanted / count),
              isWhole() ? records.subList(0, (int) wanted) : records);
    }
  }

  /** The most that rows may take on the driver. */
  public static long maxBytes() {
    return Heap.here().room() / COPIES;
  }

  /** Refuses rows of this size if they are too large for the driver. */
  public static void check(long bytes) {
    if (bytes > maxBytes()) {
      throw new IllegalArgumentException(
          ("The rows take at least %s, but a driver with a heap of %s takes in %s; raise"
                  + " spark.driver.memory to %s or more, use fewer rows or columns, or fit a"
                  + " regression with solver=inducing")
              .formatted(
                  Heap.text(bytes),
                  Heap.here(),
                  Heap.text(maxBytes()),
                  Heap.withRoom(COPIES * bytes)));
    }
  }

  /** Each record comes from one read of its partition. */
  public Optional<List<byte[]>> of(JavaRDD<byte[]> records) {
    List<Part> parts = survey(records);
    if (parts.stream().mapToLong(Part::count).sum() > maxRecords) {
      return Optional.empty();
    }
    check(parts.stream().mapToLong(Part::bytes).sum());
    int[] unsent = parts.stream().filter(p -> !p.isWhole()).mapToInt(Part::partition).toArray();
    for (Part part : read(records, unsent, wanted(), maxBytes())) {
      check(part.bytes());
      parts.set(part.partition(), part);
    }
    List<byte[]> all =
        parts.stream().flatMap(part -> part.records().stream()).limit(wanted()).toList();
    return all.size() > maxRecords ? Optional.empty() : Optional.of(all);
  }

  private long wanted() {
    return Math.min(first, maxRecords + 1L);
  }

  /** Reads ever more partitions at a time, until the answer is plain. */
  private List<Part> survey(JavaRDD<byte[]> records) {
    List<Part> parts = new ArrayList<>();
    int partitions = records.getNumPartitions();
    long count = 0;
    long bytes = 0;
    for (long wave = 2L * records.context().defaultParallelism();
        parts.size() < partitions && count < wanted() && (countOn || bytes <= maxBytes());
        wave *= 4) {
      int[] next = IntStream.range(parts.size(), partitions).limit(wave).toArray();
      long share = (Math.min(maxBytes(), MAX_UNSEEN_BYTES) - bytes) / next.length;
      for (Part read :
          read(records, next, wanted() - count, Math.min(share, MAX_UNSEEN_TASK_BYTES))) {
        Part part = read.first(wanted() - count);
        parts.add(part);
        count += part.count();
        bytes += part.bytes();
      }
    }
    return parts;
  }

  private List<Part> read(JavaRDD<byte[]> records, int[] partitions, long most, long share) {
    if (partitions.length == 0) {
      return List.of();
    }
    long stopBytes = countOn ? Long.MAX_VALUE : maxBytes();
    JavaRDD<Shared.Parcel<Part>> parts =
        records.mapPartitionsWithIndex(
            (index, own) ->
                List.of(new Shared.Parcel<>(read(index, own, most, share, stopBytes))).iterator(),
            true);
    return List.of(parts.collectPartitions(partitions)).stream()
        .map(one -> one.get(0).value())
        .toList();
  }

  private static Part read(
      int partition, Iterator<byte[]> source, long most, long share, long stopBytes) {
    List<byte[]> records = new ArrayList<>();
    long count = 0;
    long bytes = 0;
    while (count < most && bytes <= stopBytes && source.hasNext()) {
      byte[] record = source.next();
      count++;
      bytes += record.length;
      if (bytes <= share) {
        records.add(record);
      } else {
        records.clear();
      }
    }
    return new Part(partition, count, bytes, records);
  }
}
