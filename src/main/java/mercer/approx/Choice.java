package mercer.approx;

import java.io.Serializable;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A method and its size.
 *
 * @param size the neighbours of each query, or the inducing points
 * @param far whether a quarter of the neighbours come from the thinner levels
 */
public record Choice(Method method, int size, boolean far) implements Serializable {
  /** The two approximations. */
  public enum Method {
    NEIGHBORS,
    INDUCING;

    /** The method that a value of the param {@code solver} names, if it names one. */
    public static Optional<Method> named(String solver) {
      return Stream.of(values()).filter(method -> method.solver().equals(solver)).findFirst();
    }

    /** The value of the param {@code solver}. */
    public String solver() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  @Override
  public String toString() {
    return size
        + (method == Method.INDUCING
            ? " inducing points"
            : far ? " near and far neighbours" : " nearest neighbours");
  }
}
