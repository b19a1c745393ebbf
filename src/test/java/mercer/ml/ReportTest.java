package mercer.ml;

import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.Function;
import mercer.testing.Frames;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;

class ReportTest {

  private static Dataset<Row> runs(int count, int seed) {
    return Designs.latinHypercube(Frames.spark(), Bounds.parse("a=0:1,b=0:1"), count, seed)
        .withColumn("label", expr("sin(4 * a) + b + 0.05 * randn(" + seed + ")"))
        .localCheckpoint();
  }

  private static GaussianProcessRegressor regressor() {
    return new GaussianProcessRegressor().setFeaturesCols("a", "b").setKernel("rbf()");
  }

  @Test
  void aSoundModelPassesAndTheSameOneFailsOnOtherData() {
    SurrogateReport report = SurrogateReport.of(regressor().fit(runs(80, 1)));
    assertThat(report.html())
        .contains("passed every check", "left out in turn", "\"firstOrder\"")
        .doesNotContain("src=", "href=");
    assertThat(report.withRows(runs(80, 1)).html()).contains("left out in turn");
    assertThat(
            report
                .withRows(runs(200, 2).withColumn("label", expr("label + if(a > 0.75, 0.4, 0)")))
                .html())
        .contains(
            "not fitted to",
            "Do not trust this model",
            "overconfident",
            "intervals where a is 0.75");
  }

  @Test
  void noiseAloneIsCalledNoBetterThanAGuess() {
    assertThat(
            SurrogateReport.of(regressor().fit(runs(60, 1).withColumn("label", expr("randn(7)"))))
                .html())
        .contains("better than a naive guess");
  }

  @Test
  void copiesOfRunsAreSaidToFlatter() {
    assertThat(SurrogateReport.of(regressor().fit(runs(30, 1).union(runs(30, 1)))).html())
        .contains("50% of the runs are exact copies");
  }

  @Test
  void withATimeTheLatestRowsAreHeldOut() {
    Dataset<Row> days =
        Frames.spark()
            .range(100)
            .selectExpr(
                "date_add(date '2020-01-01', int(id)) as day",
                "if(id < 80, sin(id / 5), 9 + sin(id)) as label");
    assertThat(
            SurrogateReport.of(
                    new GaussianProcessRegressor()
                        .setFeaturesCols("day")
                        .setKernel("matern32()")
                        .fit(days))
                .html())
        .contains(
            "latest fifth of 100 runs by day", "<b>20</b>runs checked", "Do not trust this model");
  }

  @Test
  void aModelWithoutLabelsNeedsRowsAndIsNeverCheckedOnItsOwn() {
    SurrogateReport report =
        SurrogateReport.of(
            new KernelRidgeRegressor()
                .setFeaturesCols("a", "b")
                .setKernel("rbf()")
                .fit(runs(150, 1)));
    assertThat(report.html()).contains("has not been checked");
    assertThat(report.withRows(runs(150, 1)).html())
        .contains("without a fifth", "gives no variance");
  }

  @Test
  void groupsAndSeveralOutputsHaveASectionEach() {
    Dataset<Row> rows = runs(80, 1).selectExpr("*", "exp(label) as other", "a > 0.5 as side");
    assertThat(
            SurrogateReport.of(
                    regressor().setLabelCols("label", "other").setGroupCol("side").fit(rows))
                .withRows(rows)
                .html())
        .contains(
            "<h2>label</h2>", "<h2>other</h2>", "left out in turn", "main effects are left out");
  }

  @Test
  void trainingRowsAreKnownByTheirContentAndNotTheirNumber() {
    Function<Integer, Dataset<Row>> rows =
        seed -> runs(60, seed).selectExpr("*", "a > 0.5 as side");
    for (GaussianProcessRegressor regressor :
        List.of(
            regressor().setGroupCol("side"),
            regressor().setSolver("inducing").setNumInducingPoints(20))) {
      SurrogateReport report = SurrogateReport.of(regressor.fit(rows.apply(1)));
      assertThat(report.withRows(rows.apply(1).limit(45)).html()).contains("left out in turn");
      assertThat(report.withRows(rows.apply(2)).html()).contains("not fitted to");
    }
  }

  @Test
  void aTimeMayBeInAVectorAndTied() {
    Dataset<Row> rows = runs(60, 1).selectExpr("array(a, floor(2 * b)) as features", "label");
    assertThat(
            SurrogateReport.of(new GaussianProcessRegressor().setKernel("rbf()").fit(rows))
                .withTime("features_1")
                .html())
        .contains("<b>30</b>runs checked");
  }

  @Test
  void namesAndValuesStayText() {
    String name = "</script><img src=x onerror=alert(1)>%s";
    Dataset<Row> rows =
        runs(60, 1)
            .withColumn("b", expr("if(b < 0.5, '<svg onload=alert(2)>', '<!--')"))
            .toDF("a", name, "<h1>y");
    String page =
        SurrogateReport.of(
                new GaussianProcessRegressor()
                    .setFeaturesCols("a", name)
                    .setLabelCol("<h1>y")
                    .fit(rows))
            .html();
    assertThat(page)
        .contains("&lt;/script&gt;&lt;img", "&lt;svg onload")
        .doesNotContain("<img", "<svg", "<h1>y", "<!--");
  }
}
