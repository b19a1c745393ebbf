package mercer.ml;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import mercer.data.Spelling;
import mercer.kernel.BasisFunctions;
import mercer.kernel.KernelExpression;
import org.apache.spark.ml.param.DoubleArrayParam;
import org.apache.spark.ml.param.DoubleParam;
import org.apache.spark.ml.param.IntParam;
import org.apache.spark.ml.param.Param;
import org.apache.spark.ml.param.Params;
import scala.Function1;

/**
 * Params that refuse a bad value with the reason, where Spark's own would only repeat the value.
 */
final class ParamChecks {
  interface Check<T> extends Function1<T, Object>, Serializable {}

  private ParamChecks() {}

  static Param<String> oneOf(Params owner, String name, String doc, String... valid) {
    List<String> values = List.of(valid);
    Check<String> check =
        value ->
            require(
                value != null && values.contains(value),
                () ->
                    name
                        + " cannot be '"
                        + value
                        + "'; "
                        + Spelling.suggest(String.valueOf(value), values));
    return new Param<>(owner, name, doc + " One of: " + String.join(", ", values) + ".", check);
  }

  static Param<String> matching(
      Params owner, String name, String doc, String pattern, String form) {
    Check<String> check =
        value ->
            require(
                value != null && value.matches(pattern),
                () -> name + " cannot be '" + value + "'; write " + form);
    return new Param<>(owner, name, doc, check);
  }

  static Param<String> column(Params owner, String name, String doc) {
    Check<String> check = value -> require(value != null, () -> name + " cannot be null");
    return new Param<>(owner, name, doc, check);
  }

  static Param<String> kernel(Params owner, String name, String doc) {
    Check<String> check =
        value -> {
          require(value != null, () -> name + " cannot be null");
          KernelExpression.checkSyntax(value);
          return true;
        };
    return new Param<>(owner, name, doc, check);
  }

  static DoubleParam nonNegative(Params owner, String name, String doc) {
    Check<Object> check =
        value ->
            require(
                value instanceof Double number && number >= 0 && Double.isFinite(number),
                () -> name + " must be a finite number, 0 or more, but is " + value);
    return new DoubleParam(owner, name, doc, check);
  }

  static DoubleParam positive(Params owner, String name, String doc) {
    Check<Object> check =
        value ->
            require(
                value instanceof Double number && number > 0 && Double.isFinite(number),
                () -> name + " must be a positive finite number, but is " + value);
    return new DoubleParam(owner, name, doc, check);
  }

  static DoubleParam probability(Params owner, String name, String doc) {
    Check<Object> check =
        value ->
            require(
                value instanceof Double number && number > 0 && number < 1,
                () -> name + " must be between 0 and 1, but is " + value);
    return new DoubleParam(owner, name, doc, check);
  }

  static DoubleArrayParam numbers(
      Params owner, String name, String doc, Check<Double> each, String wanted) {
    Check<double[]> check =
        values ->
            require(
                values != null && Arrays.stream(values).allMatch(v -> (Boolean) each.apply(v)),
                () ->
                    name
                        + " must be numbers that are "
                        + wanted
                        + ", but is "
                        + Arrays.toString(values));
    return new DoubleArrayParam(owner, name, doc, check);
  }

  static Param<String> function(Params owner, String name, String doc) {
    Check<String> check =
        value -> {
          require(value != null, () -> name + " cannot be null");
          BasisFunctions.checkSyntax(value);
          return true;
        };
    return new Param<>(owner, name, doc, check);
  }

  static IntParam atLeast(Params owner, String name, String doc, int least) {
    Check<Object> check =
        value ->
            require(
                value instanceof Integer number && number >= least,
                () -> name + " must be a whole number, " + least + " or more, but is " + value);
    return new IntParam(owner, name, doc, check);
  }

  /** A size that is chosen on held-out rows if it is 0. */
  static IntParam size(Params owner, String name, String doc, int most) {
    Check<Object> check =
        value ->
            require(
                value instanceof Integer number && number >= 0 && number <= most,
                () ->
                    name
                        + " must be from 1 to "
                        + most
                        + ", or 0 to have it chosen, but is "
                        + value);
    return new IntParam(owner, name, doc, check);
  }

  private static boolean require(boolean condition, Supplier<String> message) {
    if (!condition) {
      throw new IllegalArgumentException(message.get());
    }
    return true;
  }
}
