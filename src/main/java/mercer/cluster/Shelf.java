package mercer.cluster;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.function.IntFunction;
import mercer.data.SoftCache;
import org.apache.spark.Partition;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.function.FlatMapFunction;
import org.apache.spark.rdd.RDD;
import org.apache.spark.storage.StorageLevel;
import org.jspecify.annotations.Nullable;

/**
 * Numbered values that are too large together for one process. Each is a cached block with a second
 * copy on another executor, and any task can fetch it. They are built from shuffle files, so making
 * one again repeats none of the work that went before.
 */
public final class Shelf<T> implements Serializable {
  private static final long serialVersionUID = 1L;

  /**
   * Threads with no task context. A task's own would report a lost shuffle file to the scheduler,
   * which fails on one that is not of the running job.
   */
  private static final ExecutorService FETCHERS =
      java.util.concurrent.Executors.newCachedThreadPool(
          work -> {
            Thread thread = new Thread(work, "mercer-fetch");
            thread.setDaemon(true);
            return thread;
          });

  private final RDD<Shared.Parcel<T>> blocks;
  private final Partition[] partitions;
  private final transient @Nullable JavaRDD<Shared.Parcel<T>> original;
  private final SoftCache<Integer, T> fetched = new SoftCache<>();

  private Shelf(JavaRDD<Shared.Parcel<T>> values) {
    original = values;
    blocks = values.rdd();
    partitions = blocks.partitions();
    persist();
  }

  /** Sends each piece to the value of its number, where {@code builder} joins them. Runs no job. */
  public static <P extends Serializable, T> Shelf<T> of(
      String name, JavaPairRDD<Integer, P> pieces, int count, Shuffles.Builder<P, T> builder) {
    return new Shelf<>(Shuffles.gather(pieces, count, builder).setName("Mercer: " + name));
  }

  public int size() {
    return partitions.length;
  }

  /** Something of each value, in their order. */
  public <R> JavaRDD<R> flatMap(FlatMapFunction<T, R> function) {
    return onDriver().flatMap(parcel -> function.call(parcel.value()));
  }

  /** Caches all values, and brings something small of each to the driver. */
  public <R> List<R> fill(FlatMapFunction<T, R> function) {
    try {
      return flatMap(function).map(Shared.Parcel::new).collect().stream()
          .map(Shared.Parcel::value)
          .toList();
    } catch (Throwable e) {
      release();
      throw e;
    }
  }

  /** Called on the driver before a job that will fetch: makes again what was released or lost. */
  public void ship() {
    if (original != null
        && Arrays.stream(original.context().getRDDStorageInfo())
            .noneMatch(info -> info.id() == blocks.id() && info.numCachedPartitions() == size())) {
      persist();
      original.foreachPartition(unused -> {});
    }
  }

  /**
   * Fetches values for the calling task, or by jobs on the driver. They stay while memory allows.
   */
  public IntFunction<T> open() {
    TaskContext task = TaskContext.get();
    return index ->
        fetched.get(
            index,
            () ->
                task == null
                    ? onDriver().collectPartitions(new int[] {index})[0].get(0).value()
                    : fetch(index, task));
  }

  /** Frees the cached blocks. */
  public void release() {
    fetched.clear();
    if (original != null && !original.context().isStopped()) {
      Interrupts.setAside(() -> original.unpersist(true));
    }
  }

  public SparkContext context() {
    return onDriver().context();
  }

  private JavaRDD<Shared.Parcel<T>> onDriver() {
    if (original == null || original.context().isStopped()) {
      throw new IllegalStateException(
          "This model lives on the executors of the application that fitted or loaded it; save it there, and load it here");
    }
    return original;
  }

  private synchronized void persist() {
    if (blocks.getStorageLevel().equals(StorageLevel.NONE())) {
      blocks.persist(
          context().isLocal() ? StorageLevel.MEMORY_AND_DISK() : StorageLevel.MEMORY_AND_DISK_2());
    }
  }

  private T fetch(int index, TaskContext task) {
    try {
      return FETCHERS
          .submit(() -> ScalaLists.toJava(blocks.iterator(partitions[index], task)).get(0).value())
          .get();
    } catch (InterruptedException e) {
      throw Interrupts.cancelled();
    } catch (ExecutionException e) {
      throw new IllegalStateException(
          "Part "
              + index
              + " of the model cannot be fetched; if executors were lost, transform again to restore it",
          e.getCause());
    }
  }
}
