package mercer.ml;

import static mercer.testing.Closeness.assertRelative;
import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Path;
import mercer.testing.Frames;
import mercer.testing.Waves;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UpdateTest {

  private final Dataset<Row> all = Waves.training(Frames.spark(), 900);

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"driver", "distributed"})
  void equalsARefitAndLeavesTheOldModelAlone(String solver) throws IOException {
    GaussianProcessRegressor regressor = Waves.regressor(solver).setMean("linear");
    try (GaussianProcessModel first = regressor.fit(all.where("id < 500"));
        GaussianProcessModel second = first.update(all.where("id between 500 and 897"));
        GaussianProcessModel third = second.update(all.where("id = 898"));
        GaussianProcessModel last = third.update(all.where("id = 899"))) {
      GaussianProcessModel refit = Waves.regressor("driver").setMean("linear").fit(all);
      assertThat(last.summary().solver()).isEqualTo(solver);
      assertRelative(
          last.summary().logMarginalLikelihood(), refit.summary().logMarginalLikelihood(), 1e-10);
      assertRelative(Waves.scores(last), Waves.scores(refit), 1e-9);
      assertRelative(
          Waves.scores(first),
          Waves.scores(Waves.regressor("driver").setMean("linear").fit(all.where("id < 500"))),
          1e-9);
      last.write().save(folder + "/model");
      try (GaussianProcessModel loaded = GaussianProcessModel.load(folder + "/model")) {
        assertRelative(Waves.scores(loaded), Waves.scores(refit), 1e-9);
      }
    }
  }

  @Test
  void aRepeatedRowWithNoNoiseGetsTheJitterOfARefit() {
    GaussianProcessRegressor exact = Waves.regressor("auto").setNoiseVariance(0);
    GaussianProcessModel updated = exact.fit(all.where("id < 50")).update(all.where("id = 3"));
    GaussianProcessModel refit = exact.fit(all.where("id < 50").union(all.where("id = 3")));
    assertThat(updated.summary().jitter()).isPositive().isEqualTo(refit.summary().jitter());
    assertRelative(Waves.scores(updated), Waves.scores(refit), 1e-6);
  }

  @ParameterizedTest
  @ValueSource(strings = {"shared", "separate"})
  void extendsEveryOutput(String kernel) {
    Dataset<Row> two = all.where("id < 60").withColumn("other", expr("100 * cos(label)"));
    GaussianProcessRegressor regressor =
        Waves.regressor("auto").setLabelCols("label", "other").setOutputKernel(kernel);
    GaussianProcessModel updated =
        regressor.fit(two.where("id < 40")).update(two.where("id >= 40"));
    assertRelative(
        Waves.scores(updated.output("other")), Waves.scores(regressor.fit(two).output(1)), 1e-8);
  }

  @Test
  void noRowsChangeNothingAndBadOnesAreRefused() {
    GaussianProcessModel model = Waves.regressor("auto").fit(all.limit(20));
    assertThat(model.update(all.limit(0)).summary()).isEqualTo(model.summary());
    assertThatThrownBy(() -> model.update(all.withColumn("features", expr("array(1d, 2d, 3d)"))))
        .hasMessageContaining("size 3");
    assertThatThrownBy(() -> Waves.regressor("inducing").fit(all.limit(20)).update(all))
        .hasMessageContaining("call relearn");
  }

  @Test
  void aWarmStartReachesTheEvidenceOfAColdOne() {
    GaussianProcessRegressor regressor = new GaussianProcessRegressor().setKernel("matern52()");
    GaussianProcessSummary warm =
        regressor.fit(all.where("id < 40")).relearn(all.where("id < 200")).summary();
    assertThat(warm.rows()).isEqualTo(200);
    assertThat(warm.logMarginalLikelihood())
        .isCloseTo(
            regressor.fit(all.where("id < 200")).summary().logMarginalLikelihood(), within(0.5));
  }
}
