package mercer.ml;

import static mercer.testing.Closeness.assertClose;
import static mercer.testing.Closeness.assertRelative;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import mercer.frame.Accuracy;
import mercer.frame.Labels;
import mercer.testing.Frames;
import mercer.testing.Samples;
import org.apache.commons.math3.analysis.MultivariateFunction;
import org.apache.commons.math3.optim.InitialGuess;
import org.apache.commons.math3.optim.MaxEval;
import org.apache.commons.math3.optim.SimpleBounds;
import org.apache.commons.math3.optim.nonlinear.scalar.GoalType;
import org.apache.commons.math3.optim.nonlinear.scalar.ObjectiveFunction;
import org.apache.commons.math3.optim.nonlinear.scalar.noderiv.BOBYQAOptimizer;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LearningTest {
  static Dataset<Row> sample(int rows, int inputs, ToDoubleFunction<double[]> truth, double noise) {
    double[][] x = Samples.uniform(rows, inputs, rows);
    return Frames.of(x, Samples.labels(x, truth, noise));
  }

  static Accuracy accuracy(
      GaussianProcessModel model, ToDoubleFunction<double[]> truth, double noise) {
    return Accuracy.of(
            model.transform(sample(777, model.numFeatures(), truth, noise)),
            Labels.single("label"),
            "prediction",
            "variance",
            0.95,
            true)
        .get(0);
  }

  @Test
  void findsTheNoiseAndIgnoresIrrelevantInputs() {
    ToDoubleFunction<double[]> truth = x -> Math.sin(6 * x[0]) + x[3];
    GaussianProcessModel model = new GaussianProcessRegressor().fit(sample(400, 6, truth, 0.1));
    assertThat(model.summary().noiseVariance()).isBetween(0.008, 0.012);
    assertThat(model.summary().stopReason()).isEqualTo("converged");
    assertThat(accuracy(model, truth, 0).rmse()).isLessThan(0.03);
    assertThat(accuracy(model, truth, 0.1).coverage()).isBetween(0.92, 0.98);
  }

  @Test
  void autoChoosesARoughKernelForARandomWalkAndASmoothOneForASine() {
    double[][] x = Samples.grid(300, 0, 1);
    double[] walk = new Random(1).doubles(300, -1, 1).toArray();
    Arrays.parallelPrefix(walk, Double::sum);
    assertThat(new GaussianProcessRegressor().fit(Frames.of(x, walk)).summary().kernel())
        .contains("matern12");
    double[] sine = Samples.labels(x, row -> Math.sin(row[0] / 10), 0.02);
    assertThat(new GaussianProcessRegressor().fit(Frames.of(x, sine)).summary().kernel())
        .contains("rbf");
  }

  @ParameterizedTest(name = "{0} rows, {1} inputs, sin({2} x) on a slope of {3}")
  @CsvSource({"200, 1, 90, 0", "500, 1, 250, 10", "400, 6, 50, 0", "2400, 1, 1500, 0"})
  void escapesTheOptimumThatCallsItAllNoise(int rows, int inputs, double frequency, double slope) {
    ToDoubleFunction<double[]> truth = x -> Math.sin(frequency * x[0]) + slope * x[0];
    GaussianProcessModel model =
        new GaussianProcessRegressor().fit(sample(rows, inputs, truth, 0.05));
    assertThat(accuracy(model, truth, 0).rmse()).as("a flat line scores 0.71").isLessThan(0.15);
  }

  /** The reference is a search without gradients or priors, over fits that learn nothing. */
  @Test
  void ampleRowsEndAtTheGreatestEvidence() {
    Dataset<Row> rows =
        sample(60, 3, x -> Arrays.stream(x).map(v -> Math.sin(3 * v)).sum(), 0.1)
            .coalesce(1)
            .localCheckpoint();
    GaussianProcessRegressor regressor = new GaussianProcessRegressor().setKernel("matern52()");
    double learned = regressor.fit(rows).summary().logMarginalLikelihood();
    MultivariateFunction evidence =
        logs -> {
          double[] v = Arrays.stream(logs).map(Math::exp).toArray();
          return regressor
              .setKernel("%s * matern52([%s, %s, %s])".formatted(v[0], v[1], v[2], v[3]))
              .setNoiseVariance(v[4])
              .setMaxIter(0)
              .fit(rows)
              .summary()
              .logMarginalLikelihood();
        };
    double greatest =
        new BOBYQAOptimizer(11, 1, 1e-2)
            .optimize(
                new ObjectiveFunction(evidence),
                GoalType.MAXIMIZE,
                new InitialGuess(new double[] {2, 0.5, 0.5, 0.5, -4}),
                SimpleBounds.unbounded(5),
                new MaxEval(500))
            .getValue();
    assertThat(learned).isGreaterThan(greatest - 0.02);
  }

  @Test
  void pureNoiseIsCalledNoise() {
    GaussianProcessModel model = new GaussianProcessRegressor().fit(sample(300, 3, x -> 5, 1));
    assertThat(accuracy(model, x -> 5, 0).rmse()).isLessThan(0.25);
    assertThat(accuracy(model, x -> 5, 1).coverage()).isBetween(0.91, 0.98);
  }

  @Test
  void noiseInManyInputsIsNotTakenForAShortKernel() {
    assertThat(
            new GaussianProcessRegressor()
                .fit(sample(700, 20, x -> 5, 1))
                .summary()
                .noiseVariance())
        .isBetween(0.8, 1.2);
  }

  @Test
  void aNoiseFreeSimulatorIsFittedCloselyWithHonestIntervals() {
    ToDoubleFunction<double[]> truth =
        x -> Math.exp(x[0] * x[1]) / (1 + 3 * x[2] * x[2]) + Math.log(0.3 + x[3]);
    Accuracy accuracy =
        accuracy(new GaussianProcessRegressor().fit(sample(500, 4, truth, 0)), truth, 0);
    assertThat(accuracy.rmse()).isLessThan(1e-3);
    assertThat(accuracy.coverage()).isBetween(0.88, 0.99);
  }

  @ParameterizedTest
  @ValueSource(ints = {375, 600, 2000})
  void oneMoreRowAtAThresholdMakesNoJump(int rows) {
    double[][] x = Samples.uniform(rows + 1, 3, 1);
    Dataset<Row> all = Frames.of(x, Samples.labels(x, Samples::waves, 0.1));
    GaussianProcessModel below = new GaussianProcessRegressor().fit(all.limit(rows));
    GaussianProcessModel above = new GaussianProcessRegressor().fit(all);
    assertRelative(
        accuracy(above, Samples::waves, 0).rmse(), accuracy(below, Samples::waves, 0).rmse(), 0.1);
    assertThat(below.summary().learningBlocks()).isEqualTo(1);
    assertThat(above.summary().learningBlocks()).isEqualTo(rows < 2000 ? 1 : 2);
  }

  @Test
  void thePrintedKernelRefitsToTheSameModel() {
    Dataset<Row> rows = sample(120, 2, Samples::waves, 0.05);
    GaussianProcessModel learned =
        new GaussianProcessRegressor().setKernel("rq() + linear(on=[1])").fit(rows);
    GaussianProcessModel again =
        new GaussianProcessRegressor()
            .setKernel(learned.summary().kernel())
            .setNoiseVariance(learned.summary().noiseVariance())
            .setMaxIter(0)
            .fit(rows);
    assertThat(again.transform(rows).collectAsList())
        .isEqualTo(learned.transform(rows).collectAsList());
    assertThat(again.summary().stopReason()).isEqualTo("nothing was learned");
  }

  @Test
  void fixedValuesStayAndTheRestMove() {
    GaussianProcessSummary summary =
        new GaussianProcessRegressor()
            .setKernel("fixed(2) * rbf(length=[fixed(0.3), 7])")
            .setNoiseVariance(0.02)
            .setLearnNoise(false)
            .fit(sample(80, 2, Samples::waves, 0.1))
            .summary();
    assertThat(summary.kernel())
        .startsWith("fixed(2) * rbf(length=[fixed(0.3), ")
        .doesNotEndWith(" 7])");
    assertThat(summary.noiseVariance()).isEqualTo(0.02);
  }

  @Test
  void withNoIterationsOmittedValuesAreOne() {
    GaussianProcessModel model =
        new GaussianProcessRegressor().setMaxIter(0).fit(sample(20, 2, Samples::waves, 0.1));
    assertThat(model.summary().kernel()).isEqualTo("1 * matern52(length=[1, 1])");
  }

  @Test
  void runningOutOfIterationsIsReported() {
    GaussianProcessSummary summary =
        new GaussianProcessRegressor()
            .setMaxIter(2)
            .fit(sample(60, 2, Samples::waves, 0.01))
            .summary();
    assertThat(summary.stopReason()).isEqualTo("reached maxIter");
    assertThat(summary.iterations()).isEqualTo(2);
  }

  @Test
  void aPeriodIsRefinedFromANearbyStartAndExtrapolates() {
    ToDoubleFunction<double[]> truth = x -> Math.exp(Math.sin(2 * Math.PI * x[0] / 1.5));
    double[][] x = Samples.grid(90, 0, 0.1);
    GaussianProcessModel model =
        new GaussianProcessRegressor()
            .setKernel("periodic(period=1.47)")
            .fit(Frames.of(x, Samples.labels(x, truth, 0.03)));
    double[][] later = Samples.grid(30, 15, 0.07);
    assertClose(
        Frames.column(model.transform(Frames.of(later)), "prediction"),
        Samples.labels(later, truth, 0),
        0.04);
  }

  @Test
  void repeatedTermsLearnTwoScales() {
    ToDoubleFunction<double[]> truth = x -> 5 * Math.sin(3 * x[0]) + 0.3 * Math.sin(70 * x[0]);
    String kernel =
        new GaussianProcessRegressor()
            .setKernel("rbf() + rbf()")
            .fit(sample(250, 1, truth, 0.02))
            .summary()
            .kernel();
    String[] parts = kernel.split("length=|\\)", -1);
    double[] lengths =
        IntStream.of(1, 3).mapToDouble(i -> Double.parseDouble(parts[i])).sorted().toArray();
    assertThat(lengths[1] / lengths[0]).isGreaterThan(5);
  }

  @Test
  void aLargeMeanBasisIsLearnedOnBlocksThatCanHoldIt() {
    ToDoubleFunction<double[]> truth = x -> x[0] * x[1] - x[2] * x[2] + x[19];
    GaussianProcessModel model =
        new GaussianProcessRegressor()
            .setMean("quadratic")
            .setKernel("rbf(length=1)")
            .fit(sample(700, 20, truth, 0.01));
    assertThat(model.summary().noiseVariance()).isBetween(0.5e-4, 1.5e-4);
  }
}
