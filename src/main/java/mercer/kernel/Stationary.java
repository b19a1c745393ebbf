package mercer.kernel;

import java.util.List;

/**
 * A kernel that is a scalar profile of r² = Σ ((x - y) / length)² and equals 1 at r = 0. Both
 * methods work on the range of {@code block} and may overwrite its vectors 0 and 1.
 */
interface Stationary extends Family {
  Slot LENGTH = new Slot("length", Parameter.Role.LENGTH, true);

  /** Replaces r² by k. {@code shape} is the value of the second slot, if there is one. */
  void value(double[] squared, double shape, Block block);

  /**
   * Replaces r² by -2 ∂k/∂r², and writes k to {@code value}. A profile with a shape also writes
   * ∂k/∂log shape to {@code shapeSlope}.
   */
  void slope(double[] squared, double[] value, double shape, double[] shapeSlope, Block block);

  @Override
  default List<Slot> slots() {
    return List.of(LENGTH);
  }

  @Override
  default Kernel.Rows prepare(double[][] columns, double[] values) {
    return new StationaryRows(this, columns, values);
  }
}
