package mercer.ml;

import static mercer.testing.Closeness.assertRelative;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import mercer.data.MeanFunction;
import mercer.exact.Evidence;
import mercer.kernel.KernelExpression;
import mercer.learn.Evaluation;
import mercer.learn.Hyperparameters;
import mercer.linalg.Workers;
import mercer.testing.Frames;
import mercer.testing.Samples;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Agreement with the values that src/test/python/reference.py stored. */
@Tag("blas")
class ScikitLearnTest {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final double TOLERANCE = 1e-8;

  static Stream<Named<JsonNode>> cases() throws IOException {
    try (InputStream in = ScikitLearnTest.class.getResourceAsStream("/scikit-learn.json")) {
      return StreamSupport.stream(JSON.readTree(in).get("cases").spliterator(), false)
          .map(reference -> Named.of(reference.get("kernel").asText(), reference));
    }
  }

  private static double[] vector(JsonNode reference, String key) {
    return JSON.convertValue(reference.get(key), double[].class);
  }

  private static double[][] rows(JsonNode reference, String key) {
    return JSON.convertValue(reference.get(key), double[][].class);
  }

  @ParameterizedTest
  @MethodSource("cases")
  void meansVariancesAndEvidenceAgree(JsonNode reference) {
    GaussianProcessModel model =
        new GaussianProcessRegressor()
            .setKernel(reference.get("kernel").asText())
            .setNoiseVariance(reference.get("noise").asDouble())
            .setMean("zero")
            .setMaxIter(0)
            .fit(Frames.of(rows(reference, "x"), vector(reference, "y")));
    double[][] queries = rows(reference, "queries");
    Dataset<Row> scored = model.transform(Frames.of(queries));

    assertRelative(Frames.column(scored, "prediction"), vector(reference, "mean"), TOLERANCE);
    assertRelative(Frames.column(scored, "variance"), vector(reference, "variance"), TOLERANCE);
    assertRelative(
        model.summary().logMarginalLikelihood(), reference.get("evidence").asDouble(), TOLERANCE);
    assertRelative(
        model.predict(Vectors.dense(queries[0])), vector(reference, "mean")[0], TOLERANCE);
    assertRelative(
        model.predictVariance(Vectors.dense(queries[0])),
        vector(reference, "variance")[0],
        TOLERANCE);
  }

  @ParameterizedTest
  @MethodSource("cases")
  void gradientsAgree(JsonNode reference) {
    double[][] x = rows(reference, "x");
    Hyperparameters at =
        new Hyperparameters(
            KernelExpression.bind(reference.get("kernel").asText(), Samples.schema(x[0].length)),
            reference.get("noise").asDouble());
    Evaluation evidence =
        new Evidence(Samples.observations(x, vector(reference, "y")), MeanFunction.ZERO, 0)
            .evaluate(at, new Workers(2));

    assertRelative(evidence.value(), reference.get("evidence").asDouble(), TOLERANCE);
    assertRelative(evidence.gradient(), vector(reference, "gradient"), TOLERANCE);
  }
}
