package mercer.kernel;

import java.util.Arrays;
import java.util.List;

/** k = 1: an offset shared by all rows, whose size is the variance of its term. */
record Constant() implements Family {
  static double[] ones(int length) {
    double[] ones = new double[length];
    Arrays.fill(ones, 1);
    return ones;
  }

  @Override
  public List<Slot> slots() {
    return List.of();
  }

  @Override
  public Kernel.Rows prepare(double[][] columns, double[] values) {
    return new Rows(columns[0].length);
  }

  private record Rows(int count) implements Parameterless {
    @Override
    public double[] diagonal() {
      return ones(count);
    }

    @Override
    public void fill(Kernel.Rows right, Block out) {
      for (int j = 0; j < out.width(); j++) {
        Arrays.fill(out.column(j), out.from(), out.to(), 1);
      }
    }
  }
}
