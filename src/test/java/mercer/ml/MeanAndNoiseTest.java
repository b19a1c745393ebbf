package mercer.ml;

import static mercer.testing.Closeness.assertClose;
import static mercer.testing.Closeness.assertRelative;
import static mercer.testing.Frames.column;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.Arrays;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import mercer.testing.Frames;
import mercer.testing.Samples;
import mercer.testing.TextbookGp;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MeanAndNoiseTest {
  private static final double NOISE = 0.1;
  private static final Map<String, Function<double[], double[]>> BASES =
      Map.of(
          "constant", x -> new double[] {1},
          "linear", x -> new double[] {1, x[0], x[1]},
          "quadratic", x -> new double[] {1, x[0], x[1], x[0] * x[0], x[0] * x[1], x[1] * x[1]});

  private final double[][] x = Samples.affine(Samples.uniform(40, 2, 1), 5, 2);
  private final double[] y = Samples.labels(x, row -> Samples.waves(row) + row[0] * row[1], 0.3);
  private final double[][] queries = Samples.affine(Samples.uniform(8, 2, 2), 9, 0);

  private static GaussianProcessRegressor fixed() {
    return new GaussianProcessRegressor()
        .setKernel("rbf()")
        .setNoiseVariance(NOISE)
        .setMaxIter(0)
        .setLatentVarianceCol("latent");
  }

  private void assertAgrees(GaussianProcessModel model, TextbookGp expected) {
    Dataset<Row> scored = model.transform(Frames.of(queries));
    assertClose(
        column(scored, "prediction"),
        Arrays.stream(queries).mapToDouble(expected::mean).toArray(),
        1e-9);
    assertRelative(
        column(scored, "latent"),
        Arrays.stream(queries).mapToDouble(expected::latentVariance).toArray(),
        1e-9);
    assertRelative(model.summary().logMarginalLikelihood(), expected.evidence(), 1e-9);
  }

  @ParameterizedTest
  @ValueSource(strings = {"constant", "linear", "quadratic"})
  void estimatedMeansFollowTheTextbook(String mean) {
    double[] noise = Samples.affine(new double[x.length], 0, NOISE);
    assertAgrees(
        fixed().setMean(mean).fit(Frames.of(x, y)), new TextbookGp(x, y, noise, BASES.get(mean)));
  }

  @Test
  void aSteepTrendDoesNotChangeWhatIsLearnedAboutTheRest() {
    GaussianProcessRegressor estimator = new GaussianProcessRegressor().setMean("linear");
    double[] steep = IntStream.range(0, y.length).mapToDouble(i -> y[i] + 1e7 * x[i][0]).toArray();
    assertRelative(
        estimator.fit(Frames.of(x, steep)).summary().noiseVariance(),
        estimator.fit(Frames.of(x, y)).summary().noiseVariance(),
        1e-4);
  }

  @ParameterizedTest
  @ValueSource(strings = {"1e-12", "1e9"})
  void theScaleOfTheWeightsChangesNoMean(String weight) {
    Dataset<Row> rows = Frames.of(x, y).withColumn("weight", expr(weight));
    assertClose(
        column(
            new GaussianProcessRegressor().setWeightCol("weight").fit(rows).transform(rows),
            "prediction"),
        column(new GaussianProcessRegressor().fit(rows).transform(rows), "prediction"),
        1e-6);
  }

  @Test
  void dependentInputsDoNotBreakALinearMean() {
    double[][] redundant =
        Arrays.stream(x)
            .map(row -> new double[] {row[0], 3, 2 * row[0] + 1})
            .toArray(double[][]::new);
    GaussianProcessModel model =
        new GaussianProcessRegressor()
            .setMean("linear")
            .fit(Frames.of(redundant, Samples.labels(redundant, row -> 4 * row[0], 0)));
    assertRelative(model.predict(Vectors.dense(50, 3, 101)), 200, 1e-8);
  }

  @Test
  void aMeanWithMoreCoefficientsThanRowsIsRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> fixed().setMean("quadratic").fit(Frames.of(x, y).limit(5)))
        .withMessageContaining("6 coefficients, more than the 5 rows");
  }

  @Test
  void knownNoiseAddsToTheSharedNoiseAtFitAndWherePresentAtTransform() {
    GaussianProcessModel model =
        fixed().setNoiseCol("own").fit(Frames.of(x, y).withColumn("own", expr("id / 50")));
    double[] noise = IntStream.range(0, x.length).mapToDouble(id -> NOISE + id / 50.0).toArray();
    assertAgrees(model, new TextbookGp(x, y, noise, BASES.get("constant")));

    Dataset<Row> without = model.transform(Frames.of(queries));
    Dataset<Row> with = model.transform(Frames.of(queries).withColumn("own", expr("2")));
    assertRelative(
        column(without, "variance"), Samples.affine(column(without, "latent"), 1, NOISE), 1e-14);
    assertRelative(
        column(with, "variance"), Samples.affine(column(without, "latent"), 1, NOISE + 2), 1e-14);
  }

  @Test
  void knownNoiseIsAllTheNoiseWhenNoneIsLearnedOrGiven() {
    GaussianProcessModel model =
        new GaussianProcessRegressor()
            .setNoiseCol("own")
            .setLearnNoise(false)
            .fit(Frames.of(x, y).withColumn("own", expr("0.09")));
    assertThat(model.summary().noiseVariance()).isZero();
  }

  @Test
  void aWeightActsAsThatManyCopies() {
    Dataset<Row> rows =
        Frames.of(x, y).withColumn("weight", expr("id % 4")).withColumn("own", expr("id / 100"));
    Dataset<Row> copies = rows.withColumn("copy", expr("explode(array_repeat(0, weight))"));
    GaussianProcessModel weighted = fixed().setNoiseCol("own").setWeightCol("weight").fit(rows);
    Dataset<Row> expected = fixed().setNoiseCol("own").fit(copies).transform(Frames.of(queries));
    for (String output : new String[] {"prediction", "variance"}) {
      assertClose(
          column(weighted.transform(Frames.of(queries)), output), column(expected, output), 1e-10);
    }
    assertThat(weighted.summary().rows()).isEqualTo(30);
  }

  @Test
  void aKnownMeanIsTakenOffAtFitAndPutBackAtTransform() {
    Dataset<Row> rows = Frames.of(x, y).withColumn("known", expr("id * 3.0D"));
    GaussianProcessModel model =
        fixed()
            .setPriorMeanCol("known")
            .fit(rows.withColumn("label", col("label").plus(col("known"))));
    Dataset<Row> expected =
        fixed().fit(rows).transform(rows).withColumn("sum", expr("prediction + known"));
    assertClose(column(model.transform(rows), "prediction"), column(expected, "sum"), 1e-12);
    assertRelative(model.predict(Vectors.dense(x[2]), 6), column(expected, "sum")[2], 1e-12);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> model.predict(Vectors.dense(x[2])))
        .withMessageContaining("priorMean");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> model.transform(Frames.of(x)))
        .withMessageContaining("no column 'known'");
  }
}
