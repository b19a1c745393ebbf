package mercer.kernel;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import mercer.data.InputType;
import mercer.data.Schema;
import mercer.kernel.NamedKernel.Piece;
import mercer.kernel.NamedKernel.Verbatim;
import mercer.kernel.Parameter.Origin;
import mercer.kernel.Parameter.Role;
import mercer.linalg.Vectors;
import org.jspecify.annotations.Nullable;

/**
 * The arguments of one call, as its kernel or function reads them. Reading one also records how to
 * print it, defaults included, so that a saved expression never depends on a default.
 */
final class Arguments {
  static final Set<InputType> QUANTITIES = Set.of(InputType.NUMBER, InputType.TIME);

  private final Binder binder;
  private final Syntax.Call call;
  private final @Nullable List<NamedKernel.Group> groups;
  private final List<Kernel> operands;
  private final Map<String, List<Piece>> printed = new HashMap<>();

  /** Adds what it reads to the lists; with no {@code groups}, nothing here can be learned. */
  Arguments(
      Binder binder,
      Syntax.Call call,
      @Nullable List<NamedKernel.Group> groups,
      List<Kernel> operands) {
    this.binder = binder;
    this.call = call;
    this.groups = groups;
    this.operands = operands;
  }

  String callee() {
    return call.name();
  }

  Schema schema() {
    return binder.inputs().schema();
  }

  boolean has(String name) {
    return call.arguments().containsKey(name);
  }

  /** See {@link InputChoice#of}. */
  List<Integer> inputs(List<Set<InputType>> kinds) {
    if (call.arguments().get(Signature.ON) instanceof Syntax.Item on) {
      print(Signature.ON, on instanceof Syntax.Items ? on.source() : "[" + on.source() + "]");
    }
    return binder.inputs().of(call, kinds);
  }

  /** Numbers, dates and times. The code of a category counts only if there is nothing else. */
  List<Integer> quantities() {
    return inputs(List.of(QUANTITIES, Set.of(InputType.CATEGORY)));
  }

  /** One parameter. */
  void learn(String name, Role role) {
    learn(name, role, List.of(), false, false);
  }

  /**
   * One parameter that bears on these inputs.
   *
   * @param perInput whether each has its own, unless one shared number is written
   * @param mayBeZero whether a written 0 is allowed, which is then not learned
   * @return the value of the first
   */
  double learn(String name, Role role, List<Integer> on, boolean perInput, boolean mayBeZero) {
    Syntax.Item given = (Syntax.Item) call.arguments().get(name);
    boolean each = perInput && (given == null || given instanceof Syntax.Items);
    int count = each ? on.size() : 1;
    List<Syntax.Item> items =
        given == null
            ? Collections.nCopies(count, new Syntax.Literal(1, Origin.OMITTED, 0))
            : items(given);
    if (items.size() != count) {
      String wanted =
          each
              ? "one number, or a list with one for each of its " + count + " inputs"
              : "one number";
      throw mistake(name, "%s takes %s, but the list has %d".formatted(name, wanted, items.size()));
    }
    List<Parameter> parameters =
        IntStream.range(0, count)
            .mapToObj(
                i -> parameter(name, role, items.get(i), each ? List.of(on.get(i)) : on, mayBeZero))
            .toList();
    add(name, new NamedKernel.Group(parameters, perInput ? on.size() : 1));
    return parameters.get(0).value();
  }

  /** A list of parameters that must be written, and may be zero. */
  void learnList(String name, Role role) {
    List<Parameter> parameters =
        items(required(name)).stream()
            .map(item -> parameter(name, role, item, List.of(), true))
            .toList();
    add(name, new NamedKernel.Group(parameters, parameters.size()));
  }

  int whole(String name, int otherwise, int least, int most) {
    double value = has(name) ? binder.number(required(name), name, true) : otherwise;
    if (value != Math.rint(value) || value < least || value > most) {
      throw mistake(name, "%s must be a whole number from %d to %d".formatted(name, least, most));
    }
    print(name, Integer.toString((int) value));
    return (int) value;
  }

  /** One of these words, of which the first is the default. */
  String word(String name, String... valid) {
    String value = has(name) ? text(required(name)) : valid[0];
    if (!List.of(valid).contains(value)) {
      throw mistake(name, name + " cannot be " + value + "; write " + String.join(" or ", valid));
    }
    print(name, value);
    return value;
  }

  /** A flag that is true by default. */
  boolean flag(String name) {
    return word(name, "true", "false").equals("true");
  }

  List<String> texts(String name) {
    print(name, required(name).source());
    return items(required(name)).stream().map(Arguments::text).toList();
  }

  /** The length of a list that must be written. */
  int length(String name) {
    return items(required(name)).size();
  }

  /**
   * Nested lists of finite numbers of this shape, with the last index running fastest. Brackets
   * around a single entry may be left out.
   */
  double[] table(String name, int... shape) {
    DoubleStream.Builder numbers = DoubleStream.builder();
    flatten(name, required(name), shape, 0, numbers);
    print(name, required(name).source());
    return numbers.build().toArray();
  }

  /** A table whose innermost lists are distributions, to the precision that people type them. */
  double[] probabilities(String name, int... shape) {
    double[] table = table(name, shape);
    int size = shape[shape.length - 1];
    for (int first = 0; first < table.length; first += size) {
      if (Math.abs(Vectors.sum(table, first, first + size) - 1) > 0.011
          || Arrays.stream(table, first, first + size).anyMatch(p -> p < 0)) {
        throw mistake(name, "each list of " + name + " must be probabilities that add up to 1");
      }
    }
    return table;
  }

  /** Reads the kernel that this one is built on; see {@link Binder#operand}. */
  void operand(String name, boolean scaled) {
    operand(name, sum -> binder.operand(sum, scaled));
    if (has(Signature.ON)) {
      throw mistake(Signature.ON, "with " + name + "=, on= belongs in the inner kernel");
    }
  }

  /** The same for one that sees other inputs. */
  void operand(String name, Schema inputs) {
    operand(name, sum -> binder.on(inputs).operand(sum, false));
  }

  /** Reads the function, whose width becomes a parameter if it is {@code learned}. */
  Mapping function(boolean learned) {
    if (!(call.arguments().get(Signature.BY) instanceof Syntax.Call inner)) {
      throw mistake(Signature.BY, callee() + " needs a function, such as by=log()");
    }
    Signature<Mapping> signature = Objects.requireNonNull(Catalogue.functions().get(inner.name()));
    Arguments arguments = new Arguments(binder, inner, learned ? groups : null, operands);
    Mapping mapping = signature.reader().apply(arguments);
    printed.put(Signature.BY, arguments.printed(signature));
    return mapping;
  }

  /** The call's text. The arguments that are a call's subject need no name. */
  List<Piece> printed(Signature<?> signature) {
    List<Piece> text = new ArrayList<>(List.of(new Verbatim(callee() + "(")));
    for (String name : signature.arguments().stream().filter(printed::containsKey).toList()) {
      boolean subject =
          text.size() == 1 && (name.equals(Signature.KERNEL) || name.equals(Signature.BY));
      text.add(new Verbatim((text.size() == 1 ? "" : ", ") + (subject ? "" : name + "=")));
      text.addAll(printed.getOrDefault(name, List.of()));
    }
    text.add(new Verbatim(")"));
    return text;
  }

  /** The error for an argument, or for the call if it lacks that one. */
  IllegalArgumentException mistake(String name, String problem) {
    return binder.mistake(
        call.arguments().get(name) instanceof Syntax.Item item ? item.position() : call.position(),
        problem);
  }

  private void operand(String name, Function<Syntax.Sum, Kernel> bind) {
    if (!(call.arguments().get(name) instanceof Syntax.Sum sum)) {
      throw mistake(name, callee() + " needs a kernel to work on");
    }
    printed.put(name, List.of(new NamedKernel.OperandHole(operands.size())));
    operands.add(bind.apply(sum));
  }

  private Parameter parameter(
      String name, Role role, Syntax.Item item, List<Integer> on, boolean mayBeZero) {
    double value = binder.number(item, name, mayBeZero);
    return new Parameter(
        role, value, value == 0 ? Origin.FIXED : ((Syntax.Literal) item).origin(), on);
  }

  private void add(String name, NamedKernel.Group group) {
    binder.count(group.parameters().size(), call.position());
    if (groups == null) {
      print(name, group.expression());
    } else {
      printed.put(name, List.of(new NamedKernel.GroupHole(groups.size())));
      groups.add(group);
    }
  }

  private void flatten(
      String name, Syntax.Item item, int[] shape, int depth, DoubleStream.Builder numbers) {
    if (depth == shape.length
        && item instanceof Syntax.Literal number
        && Double.isFinite(number.value())) {
      numbers.add(number.value());
    } else if (depth < shape.length && items(item).size() == shape[depth]) {
      items(item).forEach(inner -> flatten(name, inner, shape, depth + 1, numbers));
    } else {
      String size =
          Arrays.stream(shape).mapToObj(Integer::toString).collect(Collectors.joining(" by "));
      throw binder.mistake(item.position(), name + " must be " + size + " finite numbers");
    }
  }

  private Syntax.Item required(String name) {
    if (call.arguments().get(name) instanceof Syntax.Item item) {
      return item;
    }
    throw mistake(name, callee() + " needs " + name + "=");
  }

  private void print(String name, String text) {
    printed.put(name, List.of(new Verbatim(text)));
  }

  private static List<Syntax.Item> items(Syntax.Item item) {
    return item instanceof Syntax.Items list ? list.items() : List.of(item);
  }

  private static String text(Syntax.Item item) {
    return item instanceof Syntax.Name name ? name.name() : item.source();
  }
}
