package mercer.cluster;

import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.function.Function2;

/** Sums over the partitions of an RDD, whatever the application's serialiser. */
public final class Sums {
  private Sums() {}

  /** Folds each partition from {@code zero}, and merges the results in a tree. */
  public static <R, T extends Serializable> T of(
      JavaRDD<R> rows, T zero, Function2<T, Iterator<R>, T> fold, Function2<T, T, T> merge) {
    Shared<T> start = new Shared<>(rows.context(), () -> zero);
    try {
      return reduce(
              rows.mapPartitions(part -> List.of(fold.call(start.get(), part)).iterator()),
              merge,
              false)
          .orElse(zero);
    } finally {
      start.release();
    }
  }

  /**
   * Merges all values, if there are any, in a tree so deep that the driver gets only a few, or if
   * they are {@code large} one.
   */
  static <T extends Serializable> Optional<T> reduce(
      JavaRDD<T> values, Function2<T, T, T> merge, boolean large) {
    int partitions = values.getNumPartitions();
    if (partitions == 0) {
      return Optional.empty();
    }
    Function2<Shared.Parcel<List<T>>, Shared.Parcel<List<T>>, Shared.Parcel<List<T>>> join =
        (one, other) ->
            one.value().isEmpty()
                ? other
                : other.value().isEmpty()
                    ? one
                    : new Shared.Parcel<>(
                        List.of(merge.call(one.value().get(0), other.value().get(0))));
    int depth = Math.max(2, (int) Math.ceil(Math.log(partitions) / Math.log(8)));
    return values
        .map(value -> new Shared.Parcel<>(List.of(value)))
        .treeAggregate(new Shared.Parcel<List<T>>(List.of()), join, join, depth, large)
        .value()
        .stream()
        .findFirst();
  }
}
