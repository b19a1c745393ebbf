package mercer.kernel;

import java.util.Arrays;
import mercer.data.InputType;
import mercer.data.Inputs;
import mercer.data.Numbers;
import mercer.linalg.Matrix;
import mercer.linalg.Vectors;

/**
 * Derivatives by the inputs for kernels with no formula for them, by central differences of their
 * entries.
 */
record Differences(Kernel kernel, Inputs rows, Inputs queries) {

  /**
   * As a part of the distance over which the kernel changes; it balances truncation and round-off.
   */
  private static final double STEP = 1e-5;

  /** See {@link Kernel#addSlopes}. */
  void addSlopes(Matrix weights, Matrix out) {
    PreparedInputs left = new PreparedInputs(kernel, rows);
    double[] sharpness =
        kernel.largest(
            rows.schema(),
            p ->
                switch (p.role()) {
                  case LENGTH, PERIOD -> 1 / p.value();
                  case RATE -> p.value();
                  default -> 0;
                });
    double[] here = left.cross(new PreparedInputs(kernel, queries)).values();
    for (int input : rows.schema().where(InputType::isQuantity)) {
      double step = STEP / Math.max(sharpness[input], 1 / rows.numbers(input).bulkScale());
      double[] x = queries.numbers(input).values();
      double[] high = Arrays.stream(x).map(v -> v + Math.max(step, Math.ulp(v))).toArray();
      double[] change = at(left, input, high);
      if (Arrays.equals(change, here)) {
        continue; // The kernel does not read this input.
      }
      // Zero is the edge of some kernels' domains.
      double[] low = Arrays.stream(x).map(v -> v >= 0 && v <= step ? v : v - step).toArray();
      Vectors.addScaled(-1, at(left, input, low), change, 0, change.length);
      int count = rows.rows();
      for (int query = 0; query < x.length; query++) {
        out.add(
            query,
            input,
            Vectors.dot(weights.values(), query * count, change, query * count, count)
                / (high[query] - low[query]));
      }
    }
  }

  private double[] at(PreparedInputs left, int input, double[] values) {
    return left.cross(new PreparedInputs(kernel, queries.with(input, new Numbers(values))))
        .values();
  }
}
