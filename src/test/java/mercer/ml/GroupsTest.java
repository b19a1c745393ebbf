package mercer.ml;

import static mercer.ml.ApproximationsTest.assertSameScores;
import static mercer.testing.Frames.column;
import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import mercer.testing.Cached;
import mercer.testing.Frames;
import mercer.testing.JobLog;
import org.apache.spark.ml.Pipeline;
import org.apache.spark.ml.PipelineModel;
import org.apache.spark.ml.PipelineStage;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GroupsTest {
  /** Keys 0, 1 and 2 have 900, 60 and 1 rows, and labels of very different scales. */
  private final Dataset<Row> rows =
      Frames.spark()
          .range(961)
          .selectExpr(
              "id", "if(id < 900, 0, if(id < 960, 1, 2)) as site", "id * 0.618034D % 1 as x")
          .withColumn("label", expr("pow(100, site) * (sin(5 * x + site) + 0.1 * sin(id * id))"));

  private final Dataset<Row> queries =
      Frames.spark().range(30).selectExpr("id", "id % 3 as site", "id / 30D as x");

  private static GaussianProcessRegressor single() {
    return new GaussianProcessRegressor()
        .setFeaturesCols("x")
        .setKernel("matern52()")
        .setMaxExactRows(500);
  }

  private static GaussianProcessRegressor grouped() {
    return single().setGroupCol("site");
  }

  @Test
  void eachGroupIsTheFitOfItsRowsAlone() {
    try (JobLog log = new JobLog(Frames.spark().sparkContext());
        GaussianProcessModel model = grouped().fit(rows)) {
      assertThat(log.tasks("learning")).isEmpty();
      assertThat(
              column(model.transform(queries).selectExpr("double(id) as id", "prediction"), "id"))
          .isSorted();
      List<Row> summaries = model.groupSummaries().orderBy("site").collectAsList();
      for (int site = 0; site < 3; site++) {
        GaussianProcessModel alone = single().fit(rows.where("site = " + site));
        Dataset<Row> expected = alone.transform(queries.where("site = " + site));
        assertSameScores(model.transform(queries).where("site = " + site), expected, 1e-6);
        assertSameScores(
            model.group(site).transform(queries.where("site = " + site).drop("site")),
            expected,
            1e-6);
        Row summary = summaries.get(site);
        assertThat(summary.getInt(0)).isEqualTo(site);
        assertThat(summary.<Long>getAs("rows")).isEqualTo(alone.summary().rows());
        assertThat(summary.<String>getAs("solver")).isEqualTo(alone.summary().solver());
        assertThat(summary.<Double>getAs("logMarginalLikelihood"))
            .isCloseTo(alone.summary().logMarginalLikelihood(), within(1e-5));
      }
      assertThat(summaries.get(0).<String>getAs("solver")).isIn("neighbors", "inducing");
      assertThat(model.summary().rows()).isEqualTo(961);
    }
  }

  @Test
  void aGroupThatCannotBeFittedIsNeverSilent() {
    Dataset<Row> flawed =
        rows.where("id >= 850").union(Frames.spark().sql("select 0L, 3, 0.5D, double(null)"));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> grouped().setMean("linear").fit(flawed.where("site < 3")))
        .withMessageContaining("group '2'")
        .withMessageContaining("2 coefficients");
    GaussianProcessModel model = grouped().setMean("linear").setHandleInvalid("keep").fit(flawed);
    assertThat(model.findings()).containsEntry("groups", 4L).containsEntry("failedGroups", 2L);
    assertThat(model.groupSummaries().where("error is not null").orderBy("site").collectAsList())
        .extracting(row -> row.get(0) + " " + row.getAs("error"))
        .satisfiesExactly(
            error -> assertThat(error).startsWith("2 mean=linear"),
            error -> assertThat(error).startsWith("3 There are no rows"));
    assertThat(
            model
                .transform(queries)
                .where("prediction is null and variance is null")
                .select("site")
                .distinct()
                .collectAsList())
        .containsExactly(RowFactory.create(2L));
    assertThatThrownBy(() -> model.setHandleInvalid("error").transform(queries).collect())
        .hasMessageContaining("'2', whose group could not be fitted");
  }

  @Test
  void unseenAndMissingKeysFollowHandleInvalid() {
    GaussianProcessModel model = grouped().fit(rows.where("id >= 850"));
    Dataset<Row> mixed =
        Frames.spark()
            .sql(
                "select * from values (1.0D, 0.5D), (1.5D, 0.5D), (null, 0.5D), (9D, 0.5D) as t(site, x)");
    assertThatThrownBy(() -> model.transform(mixed.where("site = 9")).collect())
        .hasMessageContaining("the key '9', which the fit did not see");
    assertThat(model.setHandleInvalid("keep").transform(mixed).collectAsList())
        .extracting(row -> row.isNullAt(2))
        .containsExactly(false, true, true, true);
    assertThat(column(model.setHandleInvalid("skip").transform(mixed), "site"))
        .containsExactly(1.0);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> model.transform(queries.drop("site")))
        .withMessageContaining("groupCol: there is no column 'site'");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> grouped().fit(rows.withColumn("site", expr("nullif(site, 0)"))))
        .withMessageContaining("null or NaN key");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> grouped().setSolver("distributed").fit(rows))
        .withMessageContaining("one task");
  }

  @Test
  void aKeyMatchesInAnyNumericTypeAndUnderAnyName() {
    GaussianProcessModel model =
        single()
            .setGroupCol("kernel")
            .fit(
                rows.where("id >= 850")
                    .withColumn("kernel", expr("cast(site * 2.5 as decimal(10, 2))")));
    Dataset<Row> scored = model.transform(queries.withColumn("kernel", expr("site * 2.5D")));
    assertSameScores(
        scored.where("site = 1"), model.group(2.5).transform(queries.where("site = 1")), 1e-10);
    assertThat(column(model.groupSummaries().selectExpr("double(key) as key", "kernel"), "key"))
        .containsExactlyInAnyOrder(0, 2.5, 5);
  }

  @Test
  void oneSavedModelSurvivesClosingAndBeingSavedOverItself(@TempDir Path folder)
      throws IOException {
    String path = folder + "/model";
    PipelineModel fitted = new Pipeline().setStages(new PipelineStage[] {grouped()}).fit(rows);
    fitted.save(path);
    PipelineModel loaded = PipelineModel.load(path);
    Dataset<Row> planned = loaded.transform(queries);
    List<Row> expected = fitted.transform(queries).collectAsList();
    assertThat(planned.collectAsList()).isEqualTo(expected);

    int before = Cached.factorIds(Frames.spark().sparkContext()).size();
    ((GaussianProcessModel) loaded.stages()[0]).close();
    assertThat(Cached.factorIds(Frames.spark().sparkContext())).hasSizeLessThan(before);
    loaded.write().overwrite().save(path);
    assertThat(planned.collectAsList()).isEqualTo(expected);
    assertThat(PipelineModel.load(path).transform(queries).collectAsList()).isEqualTo(expected);

    try (Stream<Path> files = Files.walk(folder)) {
      for (Path part :
          files.filter(file -> file.toString().matches(".*groups.part-.*parquet")).toList()) {
        Files.delete(part);
      }
    }
    assertThatThrownBy(() -> PipelineModel.load(path))
        .hasStackTraceContaining(".parquet is missing");
  }

  @Test
  void shuffledQueriesAndStreamsScoreTheSame(@TempDir Path folder) throws Exception {
    GaussianProcessModel model = grouped().fit(rows.where("id >= 850"));
    Dataset<Row> expected = model.transform(queries);
    queries.write().parquet(folder + "/in");
    Frames.spark().conf().set("spark.mercer.shuffleQueries", true);
    try {
      assertSameScores(model.transform(queries).orderBy("id"), expected, 1e-10);
      StreamingQuery stream =
          model
              .transform(
                  Frames.spark().readStream().schema(queries.schema()).parquet(folder + "/in"))
              .writeStream()
              .format("memory")
              .queryName("by_site")
              .start();
      stream.processAllAvailable();
      stream.stop();
      assertSameScores(Frames.spark().table("by_site").orderBy("id"), expected, 1e-10);
    } finally {
      Frames.spark().conf().unset("spark.mercer.shuffleQueries");
    }
  }
}
