package mercer.kernel;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PrimitiveIterator;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import mercer.data.Inputs;
import mercer.linalg.Matrix;
import mercer.linalg.Vectors;

/** A sum of terms. */
record Sum(List<Kernel> terms) implements Kernel {
  /** How much shorter each further term on the same inputs starts. */
  private static final double STAGGER = 5;

  @Override
  public List<Parameter> parameters() {
    return terms.stream().flatMap(term -> term.parameters().stream()).toList();
  }

  @Override
  public Kernel withValues(PrimitiveIterator.OfDouble values) {
    return new Sum(Operands.withValues(terms, values));
  }

  /** Terms that start alike have equal gradients and stay alike, so repeats are staggered. */
  @Override
  public Kernel typicalFor(Inputs inputs, double labelVariance) {
    Map<Set<Integer>, Integer> seen = new HashMap<>();
    List<Kernel> typical = new ArrayList<>();
    for (Kernel term : terms) {
      Set<Integer> measured =
          term.parameters().stream()
              .filter(Sum::isLength)
              .flatMap(length -> length.inputs().stream())
              .collect(Collectors.toSet());
      int repeats = measured.isEmpty() ? 0 : seen.merge(measured, 1, Integer::sum) - 1;
      double shrink = Math.pow(STAGGER, -repeats);
      Kernel start = term.typicalFor(inputs, labelVariance * shrink / terms.size());
      typical.add(
          start.withValues(
              start.parameters().stream()
                  .mapToDouble(parameter -> parameter.value() * (isLength(parameter) ? shrink : 1))
                  .iterator()));
    }
    return new Sum(typical);
  }

  private static boolean isLength(Parameter parameter) {
    return parameter.role() == Parameter.Role.LENGTH;
  }

  @Override
  public Kernel.Rows prepare(Inputs batch) {
    return new Rows(new Operands(terms, batch));
  }

  @Override
  public void addSlopes(Inputs rows, Inputs queries, Matrix weights, Matrix out) {
    terms.forEach(term -> term.addSlopes(rows, queries, weights, out));
  }

  @Override
  public String expression() {
    return terms.stream().map(Kernel::expression).collect(Collectors.joining(" + "));
  }

  private record Rows(Operands terms) implements Kernel.Rows {
    @Override
    public double[] diagonal() {
      return terms.diagonal(Rows::add);
    }

    @Override
    public void fill(Kernel.Rows right, Block out) {
      terms.fill(((Rows) right).terms, out, Rows::add);
    }

    @Override
    public double contract(
        Kernel.Rows right, Block weights, double scale, double[] gradient, int offset) {
      double total = 0;
      for (int k = 0; k < terms.count(); k++) {
        total += terms.contract(k, ((Rows) right).terms, weights, scale, gradient, offset);
      }
      return total;
    }

    @Override
    public double[] feature(Random random, boolean gaussian) {
      return terms.combine(rows -> rows.feature(random, gaussian), Rows::add);
    }

    private static void add(double[] operand, double[] sum, int from, int to) {
      Vectors.addScaled(1, operand, sum, from, to);
    }
  }
}
