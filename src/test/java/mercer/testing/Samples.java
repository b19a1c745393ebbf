package mercer.testing;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import mercer.data.Inputs;
import mercer.data.Observations;
import mercer.data.Schema;
import mercer.linalg.Matrix;

/** Seeded data, as arrays and as batches. */
public final class Samples {
  private Samples() {}

  public static double[][] uniform(int rows, int inputs, long seed) {
    Random random = new Random(seed);
    return IntStream.range(0, rows)
        .mapToObj(row -> random.doubles(inputs).toArray())
        .toArray(double[][]::new);
  }

  /** Points on a line, one input each. */
  public static double[][] line(double... points) {
    return Arrays.stream(points).mapToObj(x -> new double[] {x}).toArray(double[][]::new);
  }

  public static double[][] grid(int rows, double from, double step) {
    return line(IntStream.range(0, rows).mapToDouble(i -> from + i * step).toArray());
  }

  public static double[] labels(double[][] x, ToDoubleFunction<double[]> function, double noise) {
    Random random = new Random(x.length);
    return Arrays.stream(x)
        .mapToDouble(row -> function.applyAsDouble(row) + noise * random.nextGaussian())
        .toArray();
  }

  public static double waves(double[] row) {
    return Arrays.stream(row).map(x -> Math.sin(3 * x)).sum();
  }

  public static double[] affine(double[] values, double a, double b) {
    return Arrays.stream(values).map(value -> a * value + b).toArray();
  }

  public static double[][] affine(double[][] rows, double a, double b) {
    return Arrays.stream(rows).map(row -> affine(row, a, b)).toArray(double[][]::new);
  }

  public static double rmse(double[] actual, double[] expected) {
    return Math.sqrt(
        IntStream.range(0, actual.length)
            .mapToDouble(i -> Math.pow(actual[i] - expected[i], 2))
            .average()
            .orElseThrow());
  }

  /** Inputs named x0, x1 and so on. */
  public static Schema schema(int inputs) {
    return Schema.ofNumbers(IntStream.range(0, inputs).mapToObj(i -> "x" + i).toList());
  }

  public static Inputs inputs(double[][] x) {
    return Inputs.ofRows(schema(x[0].length), List.of(x));
  }

  public static Observations observations(double[][] x, double[] y) {
    return Observations.of(inputs(x), new Matrix(y.length, 1, y.clone()));
  }
}
