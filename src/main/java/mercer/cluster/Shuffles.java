package mercer.cluster;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.HashPartitioner;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.rdd.ShuffledRDD;
import org.apache.spark.serializer.JavaSerializer;
import scala.Tuple2;
import scala.reflect.ClassTag$;

/** Shuffles of large pieces, whatever the application's serialiser. */
public final class Shuffles {
  /** Makes one value of all the pieces that were sent to it, of which there may be none. */
  public interface Builder<P, T> extends Serializable {
    T build(int index, List<P> pieces);
  }

  private Shuffles() {}

  /** Makes the shuffle files now, so that what they come from can be dropped. */
  static void write(JavaRDD<?> gathered) {
    gathered.map(part -> 0).collectPartitions(new int[] {0});
  }

  /** An RDD with one value in each partition, built from the pieces that have its number. */
  static <P extends Serializable, T> JavaRDD<Shared.Parcel<T>> gather(
      JavaPairRDD<Integer, P> pieces, int count, Builder<P, T> builder) {
    // By default a stream keeps hold of the last hundred objects that went through it.
    SparkConf forgetful = new SparkConf(false).set("spark.serializer.objectStreamReset", "1");
    ShuffledRDD<Integer, P, P> shuffled =
        new ShuffledRDD<Integer, P, P>(
                pieces.rdd(),
                new HashPartitioner(count),
                pieces.kClassTag(),
                pieces.vClassTag(),
                pieces.vClassTag())
            .setSerializer(new JavaSerializer(forgetful));
    return JavaRDD.fromRDD(shuffled, ClassTag$.MODULE$.<Tuple2<Integer, P>>apply(Tuple2.class))
        .mapPartitionsWithIndex(
            (index, arrived) -> {
              List<P> all = new ArrayList<>();
              arrived.forEachRemaining(piece -> all.add(piece._2()));
              return List.of(new Shared.Parcel<>(builder.build(index, all))).iterator();
            },
            true);
  }
}
