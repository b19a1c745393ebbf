package mercer.ml;

import static mercer.ml.ApproximationsTest.assertSameScores;
import static mercer.testing.Closeness.assertRelative;
import static mercer.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import mercer.testing.Cached;
import mercer.testing.Frames;
import mercer.testing.LocalCluster;
import org.apache.spark.SparkContext;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Models that stay on executor processes, against the same fits in one process. */
@EnabledOnOs(OS.LINUX)
class ShelvedModelsTest {
  private static Dataset<Row> rows(SparkSession spark, int from, int to) {
    return spark
        .range(from, to, 1, 3)
        .selectExpr(
            "id % 20 as site", "array(id * 0.754877666D % 1, id * 0.569840291D % 1) as features")
        .selectExpr(
            "*",
            "sin(9 * features[0]) * cos(7 * features[1]) + 0.1 * sin(1e5 * features[0]) as label");
  }

  private static GaussianProcessModel fit(SparkSession spark, String kind) {
    GaussianProcessRegressor regressor = new GaussianProcessRegressor().setKernel("matern32()");
    return switch (kind) {
      case "groups" -> regressor.setGroupCol("site").fit(rows(spark, 0, 1000));
      case "inducing" ->
          regressor
              .setSolver(kind)
              .setNumInducingPoints(60)
              .setMaxIter(0)
              .fit(rows(spark, 0, 6000));
      default ->
          regressor
              .setNumNeighbors(40)
              .setNumInducingPoints(10)
              .setMaxExactRows(100)
              .setMaxIter(3)
              .fit(rows(spark, 0, 6000));
    };
  }

  @Test
  void rowsTooLargeToBroadcastGiveTheSameAnswersUnderKryoAndAfterALoss(@TempDir Path folder)
      throws IOException, InterruptedException {
    for (String kind : List.of("neighbors", "inducing", "groups")) {
      fit(Frames.spark(), kind)
          .transform(rows(Frames.spark(), 9000, 9200))
          .coalesce(1)
          .write()
          .parquet(folder + "/" + kind);
    }
    LocalCluster.run(folder, OnExecutors.class, folder.toString());
  }

  static final class OnExecutors {
    public static void main(String[] arguments) {
      LocalCluster.check(
          Map.of(
              "spark.mercer.maxBroadcastSize",
              "128k",
              "spark.serializer",
              "org.apache.spark.serializer.KryoSerializer"),
          spark -> {
            try {
              check(spark, arguments[0]);
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
          });
    }

    private static void check(SparkSession spark, String folder) throws IOException {
      SparkContext context = spark.sparkContext();
      Dataset<Row> queries = rows(spark, 9000, 9200);
      Function<String, Dataset<Row>> expected = kind -> spark.read().parquet(folder + "/" + kind);
      assertSameScores(fit(spark, "inducing").transform(queries), expected.apply("inducing"), 1e-8);

      GaussianProcessModel neighbours = fit(spark, "neighbors");
      assertThat(neighbours.summary().solver()).isEqualTo("neighbors");
      assertThat(Cached.blocksFrom(context, 0)).hasSizeGreaterThan(15);
      neighbours.write().save(folder + "/model");
      GaussianProcessModel loaded = GaussianProcessModel.load(folder + "/model");
      GaussianProcessModel groups = fit(spark, "groups");

      LocalCluster.kill("0");
      assertSameScores(neighbours.transform(queries), expected.apply("neighbors"), 1e-8);
      assertSameScores(groups.transform(queries), expected.apply("groups"), 1e-8);
      loaded.close();
      assertSameScores(loaded.transform(queries), expected.apply("neighbors"), 1e-8);
      Row first = expected.apply("neighbors").first();
      assertRelative(
          loaded.predict(
              Vectors.dense(first.<Double>getList(1).stream().mapToDouble(x -> x).toArray())),
          first.<Double>getAs("prediction"),
          1e-8);

      Stream.of(neighbours, loaded, groups).forEach(GaussianProcessModel::close);
      eventually("no block is left", () -> Cached.blocksFrom(context, 0).isEmpty());
    }
  }
}
