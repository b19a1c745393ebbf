package mercer.approx;

import java.io.Serializable;
import java.util.Set;

/**
 * What the user has said of the approximation.
 *
 * @param methods those to choose from
 * @param neighbours their number, or 0 to choose it
 * @param inducingPoints the same
 */
public record Request(Set<Choice.Method> methods, int neighbours, int inducingPoints)
    implements Serializable {
  int size(Choice.Method method) {
    return method == Choice.Method.NEIGHBORS ? neighbours : inducingPoints;
  }

  int largestSize() {
    return methods.stream().mapToInt(this::size).max().orElseThrow();
  }
}
