package mercer.ml;

import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import mercer.testing.Frames;
import mercer.testing.Samples;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InvalidInputTest {
  private static final String ODD_ROWS =
      """
      x      | null                           | a null
      x      | double('NaN')                  | NaN
      x      | double('-Infinity')            | infinite
      pair   | null                           | a null
      pair   | array(1.0D, null)              | NaN or null
      """;

  private static Dataset<Row> clean() {
    return Frames.spark()
        .range(12)
        .selectExpr(
            "id",
            "id / 3 as x",
            "array(sin(id), cos(id)) as pair",
            "sqrt(id) as label",
            "1.0D as weight",
            "0.1D as noise");
  }

  /** The clean rows with one value of row 5 replaced. */
  private static Dataset<Row> spoiled(String column, String value) {
    return clean().withColumn(column, expr("if(id = 5, %s, %s)".formatted(value, column)));
  }

  private static GaussianProcessRegressor estimator() {
    return new GaussianProcessRegressor()
        .setFeaturesCols("x", "pair")
        .setWeightCol("weight")
        .setNoiseCol("noise")
        .setMaxIter(0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          ODD_ROWS
              + """
              pair   | array(1.0D)       | size 1, but its rows must all have size 2
              label  | null              | a null
              label  | double('NaN')     | NaN
              label  | 1e200             | too large
              weight | -1                | negative value -1.0
              noise  | -0.5              | negative value -0.5
              """)
  void aFitNamesTheColumnAndTheCause(String column, String value, String cause) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> estimator().fit(spoiled(column, value)))
        .withMessageContaining("'" + column + "'")
        .withMessageContaining(cause);
  }

  @ParameterizedTest
  @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = ODD_ROWS)
  void scoringFailsSkipsOrKeepsAsAsked(String column, String value, String cause) {
    Dataset<Row> rows = spoiled(column, value);
    GaussianProcessModel model = estimator().setHandleInvalid("skip").fit(rows);
    List<Row> expected =
        model.transform(clean().where("id != 5")).select("id", "prediction").collectAsList();

    assertThat(model.summary().rows()).isEqualTo(11);
    assertThat(model.transform(rows).select("id", "prediction").collectAsList())
        .isEqualTo(expected);
    List<Row> kept =
        model.setHandleInvalid("keep").transform(rows).select("id", "prediction").collectAsList();
    assertThat(kept).hasSize(12).containsAll(expected).contains(RowFactory.create(5L, null));
    assertThat(model.transform(rows).where("variance is null").count()).isEqualTo(1);
    assertThatThrownBy(() -> model.setHandleInvalid("error").transform(rows).collectAsList())
        .rootCause()
        .hasMessageContaining("'" + column + "'")
        .hasMessageContaining(cause);
  }

  @Test
  void aRowThatTheUserFiltersOutAfterwardsIsNoError() {
    Dataset<Row> scored = estimator().fit(clean()).transform(spoiled("x", "null"));
    assertThat(scored.where("x is not null and variance > 0").collectAsList()).hasSize(11);
  }

  @Test
  void raggedVectorsAreAnErrorEvenWhenMissingValuesAreNot() {
    Dataset<Row> ragged = Frames.of(new double[][] {{1, 2}, {3}});
    GaussianProcessRegressor lenient = new GaussianProcessRegressor().setHandleInvalid("skip");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> lenient.fit(ragged))
        .withMessageContaining("'features' has a row of size 1");
    GaussianProcessModel model = lenient.fit(ragged.limit(1));
    assertThatThrownBy(() -> model.transform(ragged).collectAsList())
        .rootCause()
        .hasMessageContaining("'features' has a row of size 1");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> model.predict(Vectors.dense(1)))
        .withMessageContaining("2 inputs");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> model.predict(Vectors.dense(1, Double.NaN)))
        .withMessageContaining("NaN");
  }

  @Test
  void noRowsIsAnErrorToFitAndNoneToScore() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> estimator().fit(clean().limit(0)))
        .withMessageContaining("no rows");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> estimator().fit(clean().withColumn("weight", expr("0"))))
        .withMessageContaining("every weight");
    assertThat(estimator().fit(clean()).transform(clean().where("id < 0")).collectAsList())
        .isEmpty();
  }

  @Test
  void schemaMistakesAreFoundWithoutReadingARow() {
    assertSchemaError(estimator().setLabelCol("lable"), "did you mean 'label'");
    assertSchemaError(estimator().setLabelCol("word"), "labelCol: column 'word' has type string");
    assertSchemaError(
        estimator().setFeaturesCols("word").setKernel("rbf()"), "input 'word', which is text");
    assertSchemaError(estimator().setFeaturesCols("twin"), "2 columns are named 'twin'");
    assertSchemaError(estimator().setVarianceCol("noise"), "set varianceCol to another name");
    assertSchemaError(estimator().setFeaturesCols("x").setKernel("rbf(on=[3])"), "no input 3");
  }

  private static void assertSchemaError(GaussianProcessRegressor estimator, String message) {
    Dataset<Row> rows = clean().selectExpr("*", "'a' as word", "1 as twin", "2 as twin");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> estimator.transformSchema(rows.schema()))
        .withMessageContaining(message);
  }

  @Test
  void theSameInputsInAnotherOrderAreRefused() {
    GaussianProcessModel model =
        estimator().setFeaturesCols("x", "id").fit(clean()).setFeaturesCols("id", "x");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> model.transform(clean()))
        .withMessageContaining("fitted on [x, id]");
  }

  @Test
  void aBadParamIsRefusedWhenItIsSet() {
    GaussianProcessRegressor estimator = new GaussianProcessRegressor();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> estimator.setNoiseVariance(-1))
        .withMessageContaining("noiseVariance must be");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> estimator.setMaxIter(-1))
        .withMessageContaining("maxIter must be");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> estimator.setMean("liner"))
        .withMessageContaining("did you mean 'linear'");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> estimator.setKernel("rfb()"))
        .withMessageContaining("position 1");
  }

  @Test
  void tooManyRowsAreRefusedWithoutReadingThemAll() {
    Dataset<Row> trillion =
        Frames.spark().range(1_000_000_000_000L).selectExpr("id as features", "id as label");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new KernelRidgeRegressor().setMaxExactRows(500).fit(trillion))
        .withMessageContaining("maxExactRows = 500");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new GaussianProcessRegressor().setSolver("driver").fit(trillion))
        .withMessageContaining("spark.driver.memory");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new GaussianProcessRegressor().setSolver("exact").fit(trillion))
        .withMessageContaining("the limit for a kernel matrix");
  }

  @Test
  void solverExactGoesPastMaxExactRows() {
    Dataset<Row> rows = Frames.of(Samples.uniform(30, 1, 1));
    assertThat(new GaussianProcessRegressor().setMaxExactRows(30).fit(rows).summary().solver())
        .isEqualTo("driver");
    assertThat(
            new GaussianProcessRegressor()
                .setMaxExactRows(5)
                .setSolver("exact")
                .fit(rows)
                .summary()
                .rows())
        .isEqualTo(30);
  }

  @Test
  void tooManyDenseInputsAreRefused() {
    Dataset<Row> wide =
        Frames.spark()
            .range(1)
            .selectExpr(
                "array_repeat(1.0, 6000) as a", "array_repeat(1.0, 6000) as b", "id as label");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new GaussianProcessRegressor().setFeaturesCols("a", "b").fit(wide))
        .withMessageContaining("12000 inputs");
  }
}
