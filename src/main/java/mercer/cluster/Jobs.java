package mercer.cluster;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.rdd.RDD;
import scala.Function2;
import scala.collection.Iterator;
import scala.reflect.ClassTag$;

/** Jobs of numbered tasks that each return numbers, with as little overhead as Spark allows. */
final class Jobs {
  /** The work of one task. */
  interface Task extends Serializable {
    double[] run(int index);
  }

  private final SparkContext context;
  private final RDD<Integer> indices;

  Jobs(SparkContext context, int tasks) {
    this.context = context;
    List<Integer> all = IntStream.range(0, tasks).boxed().toList();
    indices = JavaSparkContext.fromSparkContext(context).parallelize(all, tasks).rdd();
  }

  /** The tasks' results, in order. */
  List<double[]> run(Task task) {
    Object results =
        context.runJob(indices, new Body(task), ClassTag$.MODULE$.<double[]>apply(double[].class));
    return Arrays.asList((double[][]) results);
  }

  /** A named class, because Spark parses the class file of a lambda's owner on every job. */
  private record Body(Task task)
      implements Function2<TaskContext, Iterator<Integer>, double[]>, Serializable {
    @Override
    public double[] apply(TaskContext context, Iterator<Integer> unused) {
      return task.run(context.partitionId());
    }
  }
}
