package mercer.cluster;

import static mercer.cluster.ScalaLists.toScala;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.stream.IntStream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.Dependency;
import org.apache.spark.Partition;
import org.apache.spark.SimpleFutureAction;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import scala.Function1;
import scala.collection.Iterator;
import scala.concurrent.ExecutionContext$;
import scala.reflect.ClassTag$;
import scala.runtime.BoxedUnit;

/**
 * Jobs of tasks that each return numbers, with as little overhead as Spark allows. One thread owns
 * an instance, and its jobs belong to that thread's job group.
 */
final class Jobs implements AutoCloseable {
  private static final String DESCRIPTION = "spark.job.description";

  /** The work of one task. */
  interface Task extends Serializable {
    double[] run(TaskContext context);
  }

  /** A task and the executors, if any, where it should run. */
  record Placed(Task task, List<String> locations) {
    static Placed anywhere(Task task) {
      return new Placed(task, List.of());
    }
  }

  private final SparkContext context;
  private final List<Job> awaited = new ArrayList<>();
  private final List<Dependency<?>> toShow = new ArrayList<>();

  Jobs(SparkContext context) {
    this.context = context;
  }

  /** Runs one job, and returns the results in order. */
  static List<double[]> run(SparkContext context, String description, List<Placed> tasks) {
    try (Jobs jobs = new Jobs(context)) {
      return jobs.submit(description, tasks).stream().map(Jobs::await).toList();
    }
  }

  /** Waits for a result, and throws what Spark threw if its job failed. */
  static double[] await(CompletableFuture<double[]> result) {
    try {
      return result.get();
    } catch (ExecutionException e) {
      return ExceptionUtils.rethrow(e.getCause());
    } catch (InterruptedException e) {
      throw Interrupts.cancelled();
    }
  }

  /** Makes the next job mention {@code blocks}, which puts them on Spark's storage page. */
  void show(Blocks blocks) {
    toShow.add(blocks.mention());
  }

  /** Starts one job. Each result arrives as soon as its task ends. */
  List<CompletableFuture<double[]>> submit(String description, List<Placed> tasks) {
    List<CompletableFuture<double[]>> results =
        tasks.stream().map(task -> new CompletableFuture<double[]>()).toList();
    String callers = context.getLocalProperty(DESCRIPTION);
    context.setLocalProperty(DESCRIPTION, "Mercer: " + description);
    SimpleFutureAction<BoxedUnit> job;
    try {
      job =
          context.submitJob(
              new Tasks(context, tasks, toShow),
              new Body(),
              toScala(IntStream.range(0, tasks.size()).boxed().toList()),
              (index, result) -> {
                results.get((Integer) index).complete(result);
                return BoxedUnit.UNIT;
              },
              () -> BoxedUnit.UNIT);
    } finally {
      context.setLocalProperty(DESCRIPTION, callers);
    }
    job.onComplete(
        outcome -> {
          if (outcome.isFailure()) {
            results.forEach(result -> result.completeExceptionally(outcome.failed().get()));
          }
          return BoxedUnit.UNIT;
        },
        ExecutionContext$.MODULE$.fromExecutor(Runnable::run));
    toShow.clear();
    awaited.removeIf(Job::succeeded);
    awaited.add(new Job(job, results));
    return results;
  }

  /**
   * Cancels what still runs, and waits a little for those tasks to stop, so that they store nothing
   * after the caller has cleaned up.
   */
  @Override
  public void close() {
    awaited.removeIf(Job::succeeded);
    if (awaited.isEmpty() || context.isStopped()) {
      return;
    }
    awaited.forEach(job -> job.action().cancel());
    int[] ids = awaited.stream().mapToInt(job -> (Integer) job.action().jobIds().head()).toArray();
    Interrupts.setAside(() -> JobScope.awaitStop(context, ids));
  }

  private record Job(
      SimpleFutureAction<BoxedUnit> action, List<CompletableFuture<double[]>> results) {
    boolean succeeded() {
      return results.stream()
          .allMatch(result -> result.isDone() && !result.isCompletedExceptionally());
    }
  }

  private record Slot(int index, Task task) implements Partition {}

  /** One partition for each task, which holds the task itself. */
  private static final class Tasks extends RDD<Task> {
    private static final long serialVersionUID = 1L;

    private final transient List<Placed> tasks;

    Tasks(SparkContext context, List<Placed> tasks, List<Dependency<?>> dependencies) {
      super(context, toScala(dependencies), ClassTag$.MODULE$.apply(Task.class));
      this.tasks = tasks;
    }

    @Override
    public Partition[] getPartitions() {
      return IntStream.range(0, tasks.size())
          .mapToObj(index -> new Slot(index, tasks.get(index).task()))
          .toArray(Partition[]::new);
    }

    @Override
    public scala.collection.immutable.List<String> getPreferredLocations(Partition slot) {
      return toScala(tasks.get(slot.index()).locations());
    }

    @Override
    public Iterator<Task> compute(Partition slot, TaskContext context) {
      return ScalaLists.<Task>toScala(List.of(((Slot) slot).task())).iterator();
    }
  }

  /** A named class, because Spark parses the class file of a lambda's owner on every job. */
  private record Body() implements Function1<Iterator<Task>, double[]>, Serializable {
    @Override
    public double[] apply(Iterator<Task> tasks) {
      return tasks.next().run(TaskContext.get());
    }
  }
}
