package mercer.cli;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import mercer.data.Spelling;
import org.apache.spark.ml.param.BooleanParam;
import org.apache.spark.ml.param.DoubleParam;
import org.apache.spark.ml.param.IntParam;
import org.apache.spark.ml.param.LongParam;
import org.apache.spark.ml.param.Param;
import org.apache.spark.ml.param.Params;
import org.apache.spark.ml.param.StringArrayParam;

/** Applies {@code --set PARAM=VALUE} to a stage. */
final class Settings {
  private Settings() {}

  /** The names of the params that an interface or class declares or inherits. */
  static List<String> namesIn(Class<?> params) {
    return Arrays.stream(params.getMethods())
        .filter(
            method ->
                Param.class.isAssignableFrom(method.getReturnType())
                    && method.getParameterCount() == 0)
        .map(method -> method.getName())
        .sorted()
        .toList();
  }

  static void apply(Map<String, String> settings, Params stage, List<String> allowed) {
    settings.forEach(
        (name, text) -> {
          if (!allowed.contains(name)) {
            throw new IllegalArgumentException(
                stage.hasParam(name)
                    ? "--set " + name + " has no effect on a fitted model; give it to 'mercer fit'"
                    : "--set: there is no param '"
                        + name
                        + "'; "
                        + Spelling.suggest(name, allowed));
          }
          Param<Object> param = stage.getParam(name);
          stage.set(param, parse(param, text));
        });
  }

  private static Object parse(Param<?> param, String text) {
    try {
      if (param instanceof DoubleParam) {
        return Double.valueOf(text);
      } else if (param instanceof IntParam) {
        return Integer.valueOf(text);
      } else if (param instanceof LongParam) {
        return Long.valueOf(text);
      }
    } catch (NumberFormatException e) {
      throw wrong(param, text, param instanceof DoubleParam ? "a number" : "a whole number");
    }
    if (param instanceof BooleanParam) {
      if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
        throw wrong(param, text, "true or false");
      }
      return Boolean.valueOf(text);
    }
    return param instanceof StringArrayParam ? text.split(",", -1) : text;
  }

  private static IllegalArgumentException wrong(Param<?> param, String text, String wanted) {
    return new IllegalArgumentException(
        "--set %s needs %s, not '%s'".formatted(param.name(), wanted, text));
  }
}
