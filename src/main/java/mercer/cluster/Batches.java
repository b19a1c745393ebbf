package mercer.cluster;

import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;
import mercer.linalg.Workers;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaSparkContext;

/** Numbered pieces of work that the executors share out. */
public final class Batches {

  /** One piece. What it holds is broadcast once for all of them. */
  public interface Work<T> extends Serializable {
    T run(int index, Workers workers);
  }

  private Batches() {}

  /** Runs pieces 0 to {@code count - 1} in one job, and returns their results in order. */
  public static <T> List<T> map(SparkContext context, int count, Work<T> work) {
    Shared<Work<T>> shared = new Shared<>(context, () -> work);
    TaskCores cores = TaskCores.of(context);
    try {
      return JavaSparkContext.fromSparkContext(context)
          .parallelize(
              IntStream.range(0, count).boxed().toList(),
              Math.min(count, 4 * context.defaultParallelism()))
          .map(index -> new Shared.Parcel<>(shared.get().run(index, cores.workers())))
          .collect()
          .stream()
          .map(Shared.Parcel::value)
          .toList();
    } finally {
      shared.release();
    }
  }
}
