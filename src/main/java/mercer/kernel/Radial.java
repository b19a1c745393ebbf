package mercer.kernel;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import mercer.data.Inputs;
import mercer.kernel.Parameter.Role;
import mercer.linalg.Matrix;
import mercer.linalg.Vectors;

/**
 * A {@link Stationary} profile of a distance: between numbers, between sparse vectors, or that
 * which another kernel induces.
 *
 * @param on the inputs; none with {@code over}
 * @param byRate whether the parameter is the inverse of a length
 */
record Radial(Stationary profile, List<Integer> on, boolean sparse, boolean byRate)
    implements Family {
  /** From this many inputs on, one matrix product beats a loop for each. */
  private static final int WIDE = 40;

  private static final int SAMPLE_ROWS = 200;

  static Signature<Family> signature(Stationary profile) {
    List<String> names = new ArrayList<>(List.of("length", Signature.OVER, Signature.ON));
    profile.shapeName().ifPresent(name -> names.add(1, name));
    return new Signature<>(names, call -> read(call, profile, false));
  }

  /** exp(-rate |x - y|). */
  static Family laplacian(Arguments call) {
    return read(call, new Matern12(), true);
  }

  private static Family read(Arguments call, Stationary profile, boolean byRate) {
    List<Integer> on = List.of();
    if (call.has(Signature.OVER)) {
      call.operand(Signature.OVER, false);
    } else {
      on = Linear.inputs(call);
    }
    boolean sparse = !on.isEmpty() && !call.schema().type(on.get(0)).isNumeric();
    List<Integer> numeric = sparse ? List.of() : on;
    call.learn(
        byRate ? "rate" : "length",
        byRate ? Role.RATE : Role.LENGTH,
        numeric,
        !byRate && !numeric.isEmpty(),
        false);
    profile.shapeName().ifPresent(name -> call.learn(name, Role.SHAPE));
    return new Radial(profile, on, sparse, byRate);
  }

  @Override
  public Kernel.Rows prepare(Inputs batch, double[] values, List<Kernel> operands) {
    double[] inverseLengths = inverseLengths(values);
    Distances distances;
    if (!isOnNumbers()) {
      distances =
          new InducedDistances(
              inner(batch, operands),
              inverseLengths[0],
              !sparse && !operands.get(0).parameters().isEmpty());
    } else {
      DirectDistances direct = new DirectDistances(batch.arrays(on), inverseLengths);
      distances = on.size() < WIDE ? direct : new WideDistances(direct);
    }
    return new StationaryRows(profile, distances, values, byRate);
  }

  boolean isOnNumbers() {
    return !sparse && !on.isEmpty();
  }

  /** {@link Kernel#addSlopes} on numbers, by ∂k/∂y = -2 ∂k/∂r² (x - y) / length². */
  void addSlopes(double[] values, Inputs rows, Inputs queries, Matrix weights, Matrix out) {
    double[] inverseLengths = inverseLengths(values);
    DirectDistances left = new DirectDistances(rows.arrays(on), inverseLengths);
    DirectDistances right = new DirectDistances(queries.arrays(on), inverseLengths);
    int count = rows.rows();
    try (Block block = new Block(count)) {
      for (int query = 0; query < queries.rows(); query++) {
        double[] slope = left.open(right, block.cover(0, count, query, 1)).squared(0);
        profile.slope(slope, block.vector(2), values[values.length - 1], block.vector(3), block);
        Vectors.multiply(weights.column(query), slope, 0, count);
        for (int k = 0; k < on.size(); k++) {
          double sum =
              Vectors.dotAbout(
                  slope, left.columns[k], right.columns[k][query], block.vector(0), count);
          if (rows.schema().type(on.get(k)).isQuantity()) {
            out.add(query, on.get(k), sum * inverseLengths[k] * inverseLengths[k]);
          }
        }
      }
    }
  }

  private double[] inverseLengths(double[] values) {
    double[] inverses = new double[isOnNumbers() ? on.size() : 1];
    Arrays.setAll(inverses, i -> byRate ? values[0] : 1 / values[i]);
    return inverses;
  }

  @Override
  public double typical(Parameter parameter, Inputs rows, List<Kernel> operands) {
    if (parameter.role() == Role.SHAPE) {
      return 1;
    }
    // Growing with √inputs keeps a typical pair of rows correlated in any dimension.
    double length =
        parameter.inputs().isEmpty()
            ? inducedSpread(rows.slice(0, Math.min(rows.rows(), SAMPLE_ROWS)), operands)
            : rows.scale(parameter.inputs()) * Math.sqrt(on.size());
    return byRate ? 1 / length : length;
  }

  private Kernel.Rows inner(Inputs batch, List<Kernel> operands) {
    return sparse
        ? batch.remembered(new Linear(on), () -> new Linear(on).prepare(batch))
        : operands.get(0).prepare(batch);
  }

  /** The root of the total variance in the inner kernel's feature space, or 1 if it is zero. */
  private double inducedSpread(Inputs sample, List<Kernel> operands) {
    int count = sample.rows();
    Distances distances = new InducedDistances(inner(sample, operands), 1, false);
    try (Block block = new Block(count)) {
      Distances.Pass pass = distances.open(distances, block.cover(0, count, 0, count));
      double sum =
          IntStream.range(0, count).mapToDouble(j -> Vectors.sum(pass.squared(j), 0, count)).sum();
      return sum > 0 ? Math.sqrt(sum / 2) / count : 1;
    }
  }
}
