package mercer.kernel;

import java.util.List;
import mercer.linalg.Vectors;

/** The dot product of the raw coordinates, k = x'y. */
record Linear() implements Family {
  @Override
  public List<Slot> slots() {
    return List.of();
  }

  @Override
  public Kernel.Rows prepare(double[][] columns, double[] values) {
    return new Rows(List.of(columns));
  }

  private record Rows(List<double[]> columns) implements Parameterless {
    @Override
    public double[] diagonal() {
      double[] sum = new double[columns.get(0).length];
      columns.forEach(column -> Vectors.addProduct(column, column, sum, 0, sum.length));
      return sum;
    }

    @Override
    public void fill(Kernel.Rows right, Block out) {
      for (int j = 0; j < out.width(); j++) {
        double[] sum = out.cleared(out.column(j));
        for (int input = 0; input < columns.size(); input++) {
          double y = ((Rows) right).columns.get(input)[out.first() + j];
          Vectors.addScaled(y, columns.get(input), sum, out.from(), out.to());
        }
      }
    }
  }
}
