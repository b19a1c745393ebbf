package mercer.frame;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ScalaUDF;
import org.apache.spark.sql.functions;
import org.jspecify.annotations.Nullable;
import scala.Function1;

/**
 * One output column as a UDF. It is right as it stands, a row at a time; {@link BatchingRule} makes
 * it fast.
 */
record ScoreFunction(Scoring scoring, Predictor predictor, Output output)
    implements UDF1<Object, @Nullable Object> {
  private static final String NAME = "mercer_score";

  /** Spark hides a UDF inside a closure; called with this argument, it returns itself. */
  private static final Object WHO_ARE_YOU = new Object();

  /** The function that {@code expression} calls, if it is one of these. */
  @SuppressWarnings("unchecked")
  static Optional<ScoreFunction> calledBy(Expression expression) {
    if (expression instanceof ScalaUDF udf && udf.udfName().contains(NAME)) {
      Object answer = ((Function1<Object, Object>) udf.function()).apply(WHO_ARE_YOU);
      return Optional.of((ScoreFunction) answer);
    }
    return Optional.empty();
  }

  /**
   * The call on a struct of values. Calling it non-deterministic keeps it in a projection of its
   * own: the optimiser would otherwise copy it into filters and join conditions.
   */
  Column on(Column values) {
    return functions
        .udf(this, output.type(scoring.vector()))
        .withName(NAME)
        .asNondeterministic()
        .apply(values);
  }

  @Override
  public @Nullable Object call(Object argument) {
    if (argument == WHO_ARE_YOU) {
      return this;
    }
    List<@Nullable Values> row = Collections.singletonList(scoring.reader().read((Row) argument));
    return scoring.score(row, predictor, List.of(output)).get(0)[0];
  }
}
