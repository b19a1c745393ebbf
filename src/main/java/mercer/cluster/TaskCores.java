package mercer.cluster;

import java.io.Serializable;
import mercer.linalg.Workers;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;

/**
 * The cores that a task may use.
 *
 * @param shared whether they belong to all tasks together, as in local mode
 */
public record TaskCores(int cores, boolean shared) implements Serializable {
  public static TaskCores of(SparkContext context) {
    return context.isLocal()
        ? new TaskCores(Resources.driverWorkers(context).threads(), true)
        : new TaskCores(granted(context), false);
  }

  /** The cores that Spark sets aside for each task. */
  static int granted(SparkContext context) {
    return context.getConf().getInt("spark.task.cpus", 1);
  }

  /** Threads for a task among tasks of very uneven size: in local mode, whichever are idle. */
  public Workers idle() {
    return new Workers(cores);
  }

  /** The running task's threads. A local stage with few tasks still uses every core. */
  public Workers workers() {
    TaskContext task = TaskContext.get();
    return new Workers(shared && task != null ? Math.max(1, cores / task.numPartitions()) : cores);
  }
}
