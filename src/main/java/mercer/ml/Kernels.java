package mercer.ml;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mercer.kernel.Parameter;

/**
 * Typed factories for the kernel language. A value is the start of learning unless its method is
 * named {@code fixed}; one value is shared by all inputs, and several give each its own. Below, r
 * is the Euclidean distance after dividing each input by its length.
 *
 * <pre>{@code
 * Kernels.matern52().on("speed", "load").times(Kernels.periodic().fixedPeriod(1).on(2))
 * }</pre>
 */
@SuppressWarnings("serial")
public final class Kernels {
  private Kernels() {}

  /** exp(-r² / 2). */
  public static Stationary rbf() {
    return new Stationary("rbf", Map.of());
  }

  /** exp(-r). */
  public static Stationary matern12() {
    return new Stationary("matern12", Map.of());
  }

  /** (1 + √3 r) exp(-√3 r). */
  public static Stationary matern32() {
    return new Stationary("matern32", Map.of());
  }

  /** (1 + √5 r + 5 r² / 3) exp(-√5 r). */
  public static Stationary matern52() {
    return new Stationary("matern52", Map.of());
  }

  /** The rational quadratic, (1 + r² / (2 alpha))^-alpha. */
  public static RationalQuadratic rq() {
    return new RationalQuadratic("rq", Map.of());
  }

  /** The product over the inputs of exp(-2 sin²(π (x - y) / period) / length²). */
  public static Periodic periodic() {
    return new Periodic("periodic", Map.of());
  }

  /** The dot product x'y. */
  public static Linear linear() {
    return new Linear("linear", Map.of());
  }

  /** 1, to be scaled. */
  public static Kernel constant() {
    return new Linear("constant", Map.of());
  }

  static String number(double value, String what) {
    if (!(value > 0 && Double.isFinite(value))) {
      throw new IllegalArgumentException(what + " must be positive and finite, not " + value);
    }
    return Parameter.format(value);
  }

  /**
   * A named kernel, which can be limited to some inputs.
   *
   * @param <T> its own type
   */
  public abstract static class Base<T extends Base<T>> extends Kernel {
    private final String name;
    private final Map<String, String> arguments;

    Base(String name, Map<String, String> arguments) {
      this.name = name;
      this.arguments = arguments;
    }

    /** Sees only the inputs of these indices, counted from 0. */
    public T on(int... inputs) {
      return with("on", list(Arrays.stream(inputs).mapToObj(Integer::toString)));
    }

    /** Sees only the inputs of these names. */
    public T on(String... inputs) {
      return with(
          "on", list(Arrays.stream(inputs).map(input -> "'" + input.replace("'", "''") + "'")));
    }

    @Override
    public String toString() {
      return arguments.entrySet().stream()
          .map(argument -> argument.getKey() + "=" + argument.getValue())
          .collect(Collectors.joining(", ", name + "(", ")"));
    }

    abstract T create(String name, Map<String, String> arguments);

    T with(String argument, boolean fixed, double... values) {
      String text =
          values.length == 1
              ? number(values[0], argument)
              : list(Arrays.stream(values).mapToObj(value -> number(value, argument)));
      return with(argument, fixed ? "fixed(" + text + ")" : text);
    }

    private T with(String argument, String text) {
      Map<String, String> changed = new LinkedHashMap<>(arguments);
      changed.put(argument, text);
      return create(name, changed);
    }

    private static String list(Stream<String> items) {
      return items.collect(Collectors.joining(", ", "[", "]"));
    }
  }

  /**
   * A kernel with lengths; if none is given, each input has its own.
   *
   * @param <T> its own type
   */
  public abstract static class WithLength<T extends WithLength<T>> extends Base<T> {
    WithLength(String name, Map<String, String> arguments) {
      super(name, arguments);
    }

    public T length(double... lengths) {
      return with("length", false, lengths);
    }

    public T fixedLength(double... lengths) {
      return with("length", true, lengths);
    }
  }

  /** A function of the scaled distance alone. */
  public static final class Stationary extends WithLength<Stationary> {
    private Stationary(String name, Map<String, String> arguments) {
      super(name, arguments);
    }

    @Override
    Stationary create(String name, Map<String, String> arguments) {
      return new Stationary(name, arguments);
    }
  }

  /** See {@link #rq}. */
  public static final class RationalQuadratic extends WithLength<RationalQuadratic> {
    private RationalQuadratic(String name, Map<String, String> arguments) {
      super(name, arguments);
    }

    public RationalQuadratic alpha(double alpha) {
      return with("alpha", false, alpha);
    }

    public RationalQuadratic fixedAlpha(double alpha) {
      return with("alpha", true, alpha);
    }

    @Override
    RationalQuadratic create(String name, Map<String, String> arguments) {
      return new RationalQuadratic(name, arguments);
    }
  }

  /** See {@link #periodic}. Its lengths have no unit. */
  public static final class Periodic extends WithLength<Periodic> {
    private Periodic(String name, Map<String, String> arguments) {
      super(name, arguments);
    }

    public Periodic period(double... periods) {
      return with("period", false, periods);
    }

    public Periodic fixedPeriod(double... periods) {
      return with("period", true, periods);
    }

    @Override
    Periodic create(String name, Map<String, String> arguments) {
      return new Periodic(name, arguments);
    }
  }

  /** See {@link #linear}. */
  public static final class Linear extends Base<Linear> {
    private Linear(String name, Map<String, String> arguments) {
      super(name, arguments);
    }

    @Override
    Linear create(String name, Map<String, String> arguments) {
      return new Linear(name, arguments);
    }
  }
}
