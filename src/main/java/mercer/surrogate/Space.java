package mercer.surrogate;

import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;
import mercer.data.Inputs;
import mercer.data.Numbers;
import mercer.data.Schema;
import mercer.linalg.Matrix;

/**
 * An axis for each input. Places in it are matrices with a row for each point and a column for each
 * input.
 */
public record Space(Schema schema, List<Axis> axes) implements Serializable {

  public int size() {
    return axes.size();
  }

  public Inputs at(Matrix places) {
    return new Inputs(
        schema,
        IntStream.range(0, size())
            .mapToObj(input -> axes.get(input).at(places.column(input)))
            .toList());
  }

  public Matrix places(Inputs rows) {
    return Matrix.beside(
        IntStream.range(0, size())
            .mapToObj(input -> Matrix.ofColumn(axes.get(input).places(rows.columns().get(input))))
            .toList());
  }

  /** Whether an input takes whole numbers alone. */
  public boolean isWhole(int input) {
    return axes.get(input) instanceof Axis.Range range
        ? range.whole()
        : ((Axis.Levels) axes.get(input)).values() instanceof Numbers numbers && numbers.isWhole();
  }
}
