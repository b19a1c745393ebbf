package mercer.ml;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import mercer.testing.Frames;
import mercer.testing.Subprocess;
import org.apache.spark.ml.linalg.DenseMatrix;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Both sides of the limits, in a process with Spark's default heap that dies if that runs out. */
class LimitsTest {
  private static final String PASSED = "all checks passed";
  private static final Duration QUICK = Duration.ofSeconds(30);

  @Test
  void aGigabyteHoldsWhatIsBelowTheLimitsAndTheRestIsRefusedQuickly(@TempDir Path folder)
      throws IOException, InterruptedException {
    Subprocess run =
        Subprocess.run(
            folder,
            List.of("-Xmx1g", "-XX:+UseG1GC", "-XX:+ExitOnOutOfMemoryError"),
            Map.of(),
            LimitsTest.class,
            folder + "/model");
    assertThat(run.status()).as(run.out() + run.err()).isZero();
    assertThat(run.out()).contains(PASSED);
  }

  public static void main(String[] arguments) throws IOException {
    try {
      rowsPastTheLimits();
      shapesPastTheLimits();
      drawsPastTheLimits();
      aModelAndItsLoadedCopyTakeTurns(arguments[0]);
      wideRowsAreFitted();
      largePartitionsPassThroughTheDriver();
      aLargeJointCovarianceIsComputed();
      manyDrawsComeInSmallBatches();
      System.out.println(PASSED);
    } finally {
      Frames.spark().stop();
    }
  }

  private static void rowsPastTheLimits() {
    refused(
        () -> regressor().setSolver("driver").fit(numbers(13_000, 2)),
        "does not fit in this process's 1.0 GB heap",
        "solver=exact");
    refused(
        () -> new KernelRidgeRegressor().fit(numbers(30_001, 2)),
        "maxExactRows = 30000",
        "solver=exact");
    refused(
        () -> regressor().setSolver("exact").fit(numbers(1_100_000, 1)),
        "the limit for a kernel matrix",
        "use a sample");
    refused(() -> regressor().fit(numbers(2000, 10_000)), "takes in 145 MB", "spark.driver.memory");
    refused(
        () -> regressor().setSolver("exact").fit(numbers(100_000_000, 10_000)),
        "takes in 145 MB",
        "spark.driver.memory");
    refused(
        () -> regressor().fit(texts(4000, 5000)), "what the kernel keeps", "spark.driver.memory");
    refused(
        () -> regressor().setKernel("basis(monomials(2))").fit(numbers(8000, 130)),
        "what the kernel keeps",
        "spark.driver.memory");
    refused(
        () -> regressor().setSolver("inducing").setNumInducingPoints(3100).fit(numbers(10, 2)),
        "numInducingPoints=3100",
        "lower it");
  }

  private static void shapesPastTheLimits() {
    Dataset<Row> wide = numbers(10, 10_000).withColumn("more", functions.lit(1));
    refused(
        () -> regressor().setFeaturesCols("features", "more").fit(wide),
        "10001 inputs",
        "1 to 10000");
    refused(
        () -> regressor().fit(numbers(10, 2).withColumn("label", vectors(10_001))),
        "10001 outputs",
        "1 to 10000");
    refused(
        () -> regressor().setKernel("ngram(20)").fit(texts(2, 100_000)),
        "more than 1000000 different n-grams",
        "shorter n-grams");
    refused(
        () -> regressor().setMean("quadratic").fit(numbers(2000, 54)),
        "the limit of 1500",
        "a simpler mean");
    refused(
        () -> new BayesianLinearRegressor().fit(numbers(10, 2000)),
        "2001 basis functions",
        "the limit is 2000");
    GaussianProcessModel several =
        regressor().fit(numbers(10, 1001).withColumn("label", vectors(1000)));
    refused(
        () -> several.setGradientCol("slopes").transform(numbers(1, 1001)),
        "more than 1000000 entries",
        "output(index)");
  }

  private static void drawsPastTheLimits() {
    GaussianProcessModel model = regressor().fit(numbers(3200, 2));
    RandomFunctions posterior = RandomFunctions.posterior(model);
    refused(() -> model.covariance(numbers(10_001, 2)), "more than 10000 rows", "pathwise");
    refused(() -> model.covariance(numbers(5500, 2)), "covariance of 5500 rows needs", "pathwise");
    refused(() -> posterior.joint(numbers(5, 2), 10_001), "1 to 10000", "several seeds");
    refused(() -> posterior.joint(numbers(1200, 2), 10_000), "at 1200 rows needs", "pathwise");
    refused(() -> posterior.pathwise(numbers(5, 2), 10_000), "3200 rows needs", "several seeds");
    BayesianLinearModel linear = new BayesianLinearRegressor().fit(numbers(50, 2));
    refused(
        () -> linear.equivalentKernel(numbers(7000, 2), numbers(7000, 2)),
        "7000 by 7000 rows needs",
        "in parts");
  }

  /** Each factor takes more than half of the heap. */
  private static void aModelAndItsLoadedCopyTakeTurns(String path) throws IOException {
    try (GaussianProcessModel model = regressor().fit(numbers(11_300, 2))) {
      assertThat(model.summary().solver()).isEqualTo("driver");
      Vector query = Vectors.dense(0.3, 0.6);
      double variance = model.predictVariance(query);
      model.write().save(path);
      try (GaussianProcessModel loaded = GaussianProcessModel.load(path)) {
        assertThat(loaded.predictVariance(query)).isCloseTo(variance, within(1e-12));
      }
    }
  }

  /** With one length, the rows are so far apart that each is predicted by its own label alone. */
  private static void wideRowsAreFitted() {
    Dataset<Row> rows = numbers(1700, 10_000);
    try (GaussianProcessModel model =
        regressor().setKernel("rbf(1)").setMean("zero").setNoiseVariance(1).fit(rows)) {
      assertThat(model.summary().rows()).isEqualTo(1700);
      assertThat(
              model
                  .transform(rows.where("id % 10 = 0"))
                  .selectExpr("max(abs(prediction - label / 2) + abs(variance - 1.5))")
                  .first()
                  .getDouble(0))
          .isLessThan(1e-9);
    }
  }

  /** The kernel is so narrow that a row has all the weight at its own inputs. */
  private static void largePartitionsPassThroughTheDriver() {
    NadarayaWatsonModel model =
        new NadarayaWatsonRegressor()
            .setBandwidth(0.1)
            .setLabelBandwidth(1)
            .fit(numbers(200_000, 100).coalesce(1));
    Vector weights = model.weights(vector(123_456, 100));
    assertThat(weights.size()).isEqualTo(200_000);
    assertThat(weights.apply(123_456)).isCloseTo(1, within(1e-9));
  }

  private static void aLargeJointCovarianceIsComputed() {
    GaussianProcessModel model = regressor().fit(numbers(100, 2));
    DenseMatrix covariance = model.covariance(numbers(5500, 2));
    assertThat(covariance.apply(5499, 5499))
        .isCloseTo(model.predictLatentVariance(vector(5499, 2)), within(1e-9));
  }

  /** All draws together are larger than the heap. */
  private static void manyDrawsComeInSmallBatches() {
    BayesianLinearModel linear = new BayesianLinearRegressor().fit(numbers(50, 2));
    UDF1<Vector, Integer> size = Vector::size;
    Column sizes = functions.udf(size, DataTypes.IntegerType).apply(functions.col("draws"));
    assertThat(
            linear
                .draws(numbers(16_000, 2), 10_000, 0)
                .agg(functions.sum(sizes))
                .first()
                .getLong(0))
        .isEqualTo(160_000_000);
  }

  private static void refused(ThrowingCallable call, String cause, String remedy) {
    long start = System.nanoTime();
    assertThatIllegalArgumentException().isThrownBy(call).withMessageContainingAll(cause, remedy);
    assertThat(Duration.ofNanos(System.nanoTime() - start)).as(cause).isLessThan(QUICK);
  }

  private static GaussianProcessRegressor regressor() {
    return new GaussianProcessRegressor().setMaxIter(0);
  }

  private static Dataset<Row> numbers(long rows, int inputs) {
    return labelled(rows).withColumn("features", vectors(inputs));
  }

  /** Of random letters. */
  private static Dataset<Row> texts(long rows, int characters) {
    UDF1<Long, String> text =
        id ->
            new String(
                new SplittableRandom(id).ints(characters, 'a', 'z').toArray(), 0, characters);
    return labelled(rows)
        .withColumn(
            "features", functions.udf(text, DataTypes.StringType).apply(functions.col("id")));
  }

  private static Dataset<Row> labelled(long rows) {
    return Frames.spark().range(0, rows, 1, 2).selectExpr("id", "sin(id) as label");
  }

  private static Column vectors(int size) {
    UDF1<Long, Vector> vector = id -> vector(id, size);
    return functions.udf(vector, SQLDataTypes.VectorType()).apply(functions.col("id"));
  }

  private static Vector vector(long id, int size) {
    SplittableRandom random = new SplittableRandom(id);
    return Vectors.dense(IntStream.range(0, size).mapToDouble(k -> random.nextDouble()).toArray());
  }
}
