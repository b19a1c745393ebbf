package mercer.kernel;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import mercer.data.Inputs;

/**
 * A named kernel on chosen inputs.
 *
 * @param on the inputs that it sees
 * @param onText how the expression chose them; empty if it did not
 * @param arguments for each slot of the family, one parameter, or one for each input
 */
record BaseKernel(
    String name, Family family, List<Integer> on, String onText, List<List<Parameter>> arguments)
    implements Kernel {

  @Override
  public List<Parameter> parameters() {
    return arguments.stream().flatMap(List::stream).toList();
  }

  @Override
  public Kernel withValues(PrimitiveIterator.OfDouble values) {
    return map(parameter -> parameter.withValue(values.nextDouble()));
  }

  @Override
  public Kernel typicalFor(Inputs inputs, double labelVariance) {
    return map(parameter -> parameter.withValue(typical(parameter, inputs)));
  }

  private double typical(Parameter parameter, Inputs inputs) {
    if (parameter.role() == Parameter.Role.SHAPE) {
      return 1;
    }
    double meanSquare =
        parameter.inputs().stream()
            .mapToDouble(input -> Math.pow(inputs.numbers(input).scale(), 2))
            .average()
            .orElseThrow();
    // Growing with √inputs keeps a typical pair of rows correlated in any dimension.
    return Math.sqrt(
        parameter.role() == Parameter.Role.LENGTH ? meanSquare * on.size() : meanSquare);
  }

  private Kernel map(UnaryOperator<Parameter> change) {
    List<List<Parameter>> changed = new ArrayList<>();
    for (List<Parameter> argument : arguments) {
      List<Parameter> copy = new ArrayList<>(argument);
      copy.replaceAll(change);
      changed.add(copy);
    }
    return new BaseKernel(name, family, on, onText, changed);
  }

  @Override
  public Rows prepare(Inputs batch) {
    double[][] columns = new double[on.size()][];
    Arrays.setAll(columns, input -> batch.numbers(on.get(input)).values());
    // The family sees a shared number once for each input.
    int[] owners = new int[arguments.size() * on.size()];
    double[] values = new double[owners.length];
    int count = 0;
    int firstOwner = 0;
    for (int slot = 0; slot < arguments.size(); slot++) {
      List<Parameter> argument = arguments.get(slot);
      int copies = family.slots().get(slot).perInput() ? on.size() : 1;
      for (int copy = 0; copy < copies; copy++, count++) {
        int index = argument.size() == 1 ? 0 : copy;
        owners[count] = firstOwner + index;
        values[count] = argument.get(index).value();
      }
      firstOwner += argument.size();
    }
    return new SharingRows(
        family.prepare(columns, Arrays.copyOf(values, count)), Arrays.copyOf(owners, count));
  }

  @Override
  public String expression() {
    List<String> parts = new ArrayList<>();
    for (int slot = 0; slot < arguments.size(); slot++) {
      List<Parameter> argument = arguments.get(slot);
      String text = argument.stream().map(Parameter::expression).collect(Collectors.joining(", "));
      parts.add(
          family.slots().get(slot).name() + "=" + (argument.size() == 1 ? text : "[" + text + "]"));
    }
    if (!onText.isEmpty()) {
      parts.add("on=" + onText);
    }
    return name + "(" + String.join(", ", parts) + ")";
  }

  /** Adds up the derivatives by the copies of each shared parameter. */
  private static final class SharingRows implements Rows {
    private final Rows rows;
    private final int[] owners;

    SharingRows(Rows rows, int[] owners) {
      this.rows = rows;
      this.owners = owners;
    }

    @Override
    public double[] diagonal() {
      return rows.diagonal();
    }

    @Override
    public void fill(Rows right, Block out) {
      rows.fill(((SharingRows) right).rows, out);
    }

    @Override
    public double contract(Rows right, Block weights, double scale, double[] gradient, int offset) {
      double[] byCopy = new double[owners.length];
      double total = rows.contract(((SharingRows) right).rows, weights, scale, byCopy, 0);
      for (int copy = 0; copy < owners.length; copy++) {
        gradient[offset + owners[copy]] += byCopy[copy];
      }
      return total;
    }
  }
}
