package mercer.kernel;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.Random;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mercer.data.Inputs;
import mercer.linalg.Matrix;

/**
 * The call of a named kernel.
 *
 * @param text its expression, with holes for what learning changes
 */
record NamedKernel(List<Piece> text, Family family, List<Group> groups, List<Kernel> operands)
    implements Kernel {

  /** A part of the expression. */
  sealed interface Piece extends Serializable {}

  record Verbatim(String text) implements Piece {}

  record GroupHole(int index) implements Piece {}

  record OperandHole(int index) implements Piece {}

  /**
   * A learned argument.
   *
   * @param copies how many values the family sees; one parameter may stand for them all
   */
  record Group(List<Parameter> parameters, int copies) implements Serializable {
    String expression() {
      String text =
          parameters.stream().map(Parameter::expression).collect(Collectors.joining(", "));
      return parameters.size() == 1 ? text : "[" + text + "]";
    }
  }

  @Override
  public List<Parameter> parameters() {
    return Stream.concat(
            groups.stream().flatMap(group -> group.parameters().stream()),
            operands.stream().flatMap(k -> k.parameters().stream()).map(family::fromOperand))
        .toList();
  }

  @Override
  public Kernel withValues(PrimitiveIterator.OfDouble values) {
    List<Group> changed = map(parameter -> values.nextDouble());
    return new NamedKernel(text, family, changed, Operands.withValues(operands, values));
  }

  @Override
  public Kernel typicalFor(Inputs inputs, double labelVariance) {
    List<Kernel> inner =
        operands.stream().map(k -> k.typicalFor(family.forOperands(inputs), 1)).toList();
    return new NamedKernel(text, family, map(p -> family.typical(p, inputs, inner)), inner);
  }

  private List<Group> map(ToDoubleFunction<Parameter> value) {
    List<Group> changed = new ArrayList<>();
    for (Group group : groups) {
      List<Parameter> copy = new ArrayList<>(group.parameters());
      copy.replaceAll(parameter -> parameter.withValue(value.applyAsDouble(parameter)));
      changed.add(new Group(copy, group.copies()));
    }
    return changed;
  }

  @Override
  public Rows prepare(Inputs batch) {
    int[] own = owners();
    int first = groups.stream().mapToInt(group -> group.parameters().size()).sum();
    Supplier<Rows> maker = () -> family.prepare(batch, arguments(), operands);
    Rows rows = first == 0 && operands.isEmpty() ? batch.remembered(family, maker) : maker.get();
    return own.length == first
        ? rows
        : new SharingRows(
            rows,
            IntStream.concat(Arrays.stream(own), IntStream.range(first, parameters().size()))
                .toArray());
  }

  @Override
  public void addSlopes(Inputs rows, Inputs queries, Matrix weights, Matrix out) {
    if (family instanceof Radial radial && radial.isOnNumbers()) {
      radial.addSlopes(arguments(), rows, queries, weights, out);
    } else {
      new Differences(this, rows, queries).addSlopes(weights, out);
    }
  }

  /** The values that the family sees. */
  private double[] arguments() {
    double[] values = values();
    return Arrays.stream(owners()).mapToDouble(owner -> values[owner]).toArray();
  }

  /** For each of those, the index of its parameter. */
  private int[] owners() {
    IntStream.Builder builder = IntStream.builder();
    int first = 0;
    for (Group group : groups) {
      for (int copy = 0; copy < group.copies(); copy++) {
        builder.add(first + (group.parameters().size() == 1 ? 0 : copy));
      }
      first += group.parameters().size();
    }
    return builder.build().toArray();
  }

  @Override
  public String expression() {
    StringBuilder result = new StringBuilder();
    for (Piece piece : text) {
      if (piece instanceof GroupHole hole) {
        result.append(groups.get(hole.index()).expression());
      } else if (piece instanceof OperandHole hole) {
        result.append(operands.get(hole.index()).expression());
      } else {
        result.append(((Verbatim) piece).text());
      }
    }
    return result.toString();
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

    @Override
    public double[] feature(Random random, boolean gaussian) {
      return rows.feature(random, gaussian);
    }
  }
}
