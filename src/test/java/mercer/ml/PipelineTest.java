package mercer.ml;

import static mercer.testing.Closeness.assertRelative;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.Arrays;
import mercer.testing.Frames;
import mercer.testing.Samples;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.spark.ml.evaluation.RegressionEvaluator;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.ml.param.Param;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.ml.tuning.CrossValidator;
import org.apache.spark.ml.tuning.CrossValidatorModel;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;

class PipelineTest {
  private final double[][] x = Samples.uniform(150, 2, 1);
  private final Dataset<Row> rows = Frames.of(x, Samples.labels(x, Samples::waves, 0.05));

  @Test
  void crossValidationPicksTheBetterKernelAtAnyParallelism() {
    GaussianProcessRegressor estimator = new GaussianProcessRegressor();
    ParamMap[] grid =
        Arrays.stream(new String[] {"linear()", "matern52()", "rbf(on=[0])"})
            .map(kernel -> new ParamMap().put(estimator.kernel(), kernel))
            .toArray(ParamMap[]::new);
    CrossValidator validator =
        new CrossValidator()
            .setEstimator(estimator)
            .setEstimatorParamMaps(grid)
            .setEvaluator(new RegressionEvaluator())
            .setSeed(1);
    CrossValidatorModel serial = validator.fit(rows);
    CrossValidatorModel parallel = validator.setParallelism(3).fit(rows);

    assertRelative(parallel.avgMetrics(), serial.avgMetrics(), 1e-12);
    assertThat(((GaussianProcessModel) parallel.bestModel()).summary().kernel())
        .contains("matern52");
  }

  @Test
  void copiesHaveTheirOwnParamsAndTheSameFit() {
    GaussianProcessRegressor estimator = new GaussianProcessRegressor().setMean("linear");
    GaussianProcessRegressor other = estimator.copy(new ParamMap().put(estimator.maxIter().w(3)));
    assertThat(other.uid()).isEqualTo(estimator.uid());
    assertThat(other.getMean()).isEqualTo("linear");
    assertThat(other.getMaxIter()).isEqualTo(3).isNotEqualTo(estimator.getMaxIter());

    GaussianProcessModel model = estimator.fit(rows);
    GaussianProcessModel copy = model.copy(new ParamMap().put(model.varianceCol(), ""));
    assertThat(copy.parent()).isSameAs(estimator);
    assertThat(copy.summary()).isEqualTo(model.summary());
    assertThat(copy.transform(rows).columns())
        .containsExactly("id", "features", "label", "prediction");
    assertThat(model.transform(rows).schema()).isEqualTo(estimator.transformSchema(rows.schema()));
  }

  @Test
  void everyParamIsFoundAndExplained() {
    GaussianProcessRegressor estimator = new GaussianProcessRegressor();
    assertThat(estimator.params())
        .extracting(Param::name)
        .contains("kernel", "featuresCols", "handleInvalid", "noiseVariance");
    assertThat(estimator.explainParams())
        .contains("solver: How the posterior is computed", "(default: auto)");
  }

  @Test
  void aModelCapturedInAClosureStillGivesVariances() {
    GaussianProcessModel model = new GaussianProcessRegressor().fit(rows);
    assertRelative(
        SerializationUtils.clone(model).predictVariance(Vectors.dense(0.5, 2)),
        model.predictVariance(Vectors.dense(0.5, 2)),
        1e-12);
  }

  @Test
  void typedFactoriesWriteTheExpressionLanguage() {
    Kernel seasonal = Kernels.periodic().length(1.3).fixedPeriod(1).on(1);
    Kernel kernel =
        Kernels.rbf()
            .length(1, 2)
            .scaled(4)
            .plus(
                Kernels.rq()
                    .fixedLength(3)
                    .alpha(2)
                    .on("features_0")
                    .times(seasonal.plus(Kernels.constant())))
            .plus(Kernels.linear().fixedScale(0.5));
    assertThat(
            new GaussianProcessRegressor()
                .setKernel(kernel)
                .setMaxIter(0)
                .fit(rows)
                .summary()
                .kernel())
        .isEqualTo(
            "4 * rbf(length=[1, 2]) + 1 * rq(length=fixed(3), alpha=2, on=['features_0'])"
                + " * (1 * periodic(length=1.3, period=fixed(1), on=[1]) + 1 * constant())"
                + " + fixed(0.5) * linear()");
    assertThat(Kernels.matern12().times(Kernels.matern32()).plus(Kernels.matern52()))
        .hasToString("matern12() * matern32() + matern52()");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Kernels.rbf().length(-1))
        .withMessageContaining("length must be positive");
  }
}
