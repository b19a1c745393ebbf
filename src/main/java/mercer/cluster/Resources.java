package mercer.cluster;

import mercer.linalg.Workers;
import org.apache.spark.SparkContext;

/** The cores and memory that a Spark application has been given. */
public final class Resources {
  private Resources() {}

  /** The threads for work on the driver. */
  public static Workers driverWorkers(SparkContext context) {
    int processors = Runtime.getRuntime().availableProcessors();
    int granted =
        context.isLocal()
            ? context.defaultParallelism()
            : context.getConf().getInt("spark.driver.cores", processors);
    return new Workers(Math.max(1, Math.min(processors, granted)));
  }

  /** An executor's heap in bytes. */
  public static long executorHeap(SparkContext context) {
    return context.isLocal()
        ? Runtime.getRuntime().maxMemory()
        : (long) context.executorMemory() << 20;
  }
}
