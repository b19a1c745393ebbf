package mercer.kernel;

import mercer.linalg.Vectors;

/** The rows of a kernel that has no parameters, and so no gradient of its own. */
interface Parameterless extends Kernel.Rows {
  @Override
  default double contract(
      Kernel.Rows right, Block weights, double scale, double[] gradient, int offset) {
    Block values = weights.spare();
    fill(right, values);
    int from = weights.from();
    double total = 0;
    for (int j = 0; j < weights.width(); j++) {
      total += Vectors.dot(weights.column(j), from, values.column(j), from, weights.to() - from);
    }
    return total;
  }
}
