package mercer.ml;

import static mercer.testing.Closeness.assertRelative;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import mercer.testing.Frames;
import mercer.testing.Samples;
import mercer.testing.Waves;
import org.apache.commons.math3.analysis.integration.SimpsonIntegrator;
import org.apache.commons.math3.distribution.LogNormalDistribution;
import org.apache.commons.math3.distribution.NormalDistribution;
import org.apache.commons.math3.distribution.RealDistribution;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.ml.tuning.CrossValidator;
import org.apache.spark.ml.tuning.ParamGridBuilder;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EvaluatorTest {

  @TempDir Path folder;

  /** The integral of the squared gap between the distribution function and a step at the label. */
  private static double crps(RealDistribution forecast, double label) {
    return new SimpsonIntegrator(1e-9, 1e-12, 8, 30)
            .integrate(1 << 24, x -> Math.pow(forecast.cumulativeProbability(x), 2), -30, label)
        + new SimpsonIntegrator(1e-9, 1e-12, 8, 30)
            .integrate(
                1 << 24, x -> Math.pow(1 - forecast.cumulativeProbability(x), 2), label, 300);
  }

  @ParameterizedTest
  @ValueSource(strings = {"none", "log"})
  void scoresAreThoseOfThePredictedDistribution(String transform) {
    // One row at 0 with the noise of the kernel gives the mean y / 2 and the variance 0.375 there.
    GaussianProcessModel model =
        new GaussianProcessRegressor()
            .setKernel("0.25 * rbf(1)")
            .setMean("zero")
            .setNoiseVariance(0.25)
            .setMaxIter(0)
            .setLabelTransform(transform)
            .fit(Frames.of(Samples.line(0), new double[] {2}));
    RealDistribution forecast =
        transform.equals("log")
            ? new LogNormalDistribution(Math.log(2) / 2, Math.sqrt(0.375))
            : new NormalDistribution(1, Math.sqrt(0.375));
    Map<String, Double> metrics =
        new ProbabilisticEvaluator()
            .metrics(model.transform(Frames.of(Samples.line(0, 0), new double[] {1.5, 5})));
    assertRelative(
        metrics.get("nll"), -Math.log(forecast.density(1.5) * forecast.density(5)) / 2, 1e-10);
    assertRelative(metrics.get("crps"), (crps(forecast, 1.5) + crps(forecast, 5)) / 2, 1e-7);
    assertThat(metrics).containsEntry("coverage", 0.5).containsEntry("rows", 2.0);
  }

  @Test
  void nullPredictionsAreCountedAndNeverPassedOverInSilence() {
    Dataset<Row> scored =
        Frames.spark()
            .sql(
                "select * from values (1, 2d, 1d), (1, null, null), (1, 1d, 1d) as t(label, prediction, variance)");
    assertThatThrownBy(() -> new ProbabilisticEvaluator().evaluate(scored))
        .hasMessageContaining("1 of 3 rows have a null prediction");
    assertThat(new ProbabilisticEvaluator().setMetricName("nullPredictions").evaluate(scored))
        .isEqualTo(1);
    assertThat(
            new ProbabilisticEvaluator()
                .setMetricName("mae")
                .setHandleInvalid("skip")
                .evaluate(scored))
        .isEqualTo(0.5);
  }

  @Test
  void severalOutputsAreAveragedOrPicked() {
    Dataset<Row> scored =
        Frames.spark()
            .sql("select 1 as a, 10 as b, array(2d, 15d) as prediction, array(1d, 1d) as variance");
    ProbabilisticEvaluator evaluator =
        new ProbabilisticEvaluator().setLabelCols("a", "b").setMetricName("mae");
    assertThat(evaluator.evaluate(scored)).isEqualTo(3);
    assertThat(evaluator.setOutputIndex(1).evaluate(scored)).isEqualTo(5);
  }

  @Test
  void crossValidationFindsTheTrueNoiseWithASavedEvaluator() throws IOException {
    new ProbabilisticEvaluator().setMetricName("crps").write().save(folder + "/evaluator");
    GaussianProcessRegressor regressor = Waves.regressor("auto").setKernel("rbf(0.7)");
    ParamMap[] grid =
        new ParamGridBuilder()
            .addGrid(regressor.noiseVariance(), new double[] {1e-4, 0.01, 1})
            .build();
    GaussianProcessModel best =
        (GaussianProcessModel)
            new CrossValidator()
                .setEstimator(regressor)
                .setEstimatorParamMaps(grid)
                .setEvaluator(ProbabilisticEvaluator.load(folder + "/evaluator"))
                .setNumFolds(2)
                .fit(Waves.training(Frames.spark(), 200))
                .bestModel();
    assertThat(best.getNoiseVariance()).isEqualTo(0.01);
  }
}
