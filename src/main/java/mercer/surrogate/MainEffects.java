package mercer.surrogate;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import mercer.linalg.Matrix;
import mercer.linalg.Vectors;
import mercer.linalg.Workers;

/** A function's average over all inputs but one, along that one. */
public record MainEffects(Space space, long seed) implements Serializable {

  private static final int STEPS = 21;

  /** The places on an input's axis at which its curve is taken. */
  public double[] grid(int input) {
    double size = space.axes().get(input).size();
    return size <= STEPS
        ? IntStream.range(0, (int) size).mapToDouble(level -> (level + 0.5) / size).toArray()
        : IntStream.range(0, STEPS).mapToDouble(step -> step / (STEPS - 1.0)).toArray();
  }

  /**
   * For each of these inputs, the averages over this many points: a row for each place of its grid,
   * and a column for each function.
   */
  public List<Matrix> of(
      List<Integer> inputs, Surface function, int points, Surface.Runner runner) {
    return runner.map(
        inputs.size(), (index, workers) -> curve(inputs.get(index), function, points, workers));
  }

  private Matrix curve(int input, Surface function, int points, Workers workers) {
    double[] grid = grid(input);
    Matrix places =
        Matrix.stack(
            Collections.nCopies(grid.length, QuasiRandom.points(0, points, space.size(), seed)));
    IntStream.range(0, places.rows()).forEach(row -> places.set(row, input, grid[row / points]));
    Matrix values = function.at(space.at(places), workers);
    Matrix averages = new Matrix(grid.length, values.columns());
    Arrays.setAll(
        averages.values(),
        i -> Vectors.sum(values.values(), i * points, (i + 1) * points) / points);
    return averages;
  }
}
