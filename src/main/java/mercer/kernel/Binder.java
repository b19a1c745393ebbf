package mercer.kernel;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import mercer.data.Schema;
import mercer.data.Spelling;
import mercer.kernel.Parameter.Origin;
import mercer.kernel.Parameter.Role;
import org.jspecify.annotations.Nullable;

/** Turns the parse tree of {@code text} into a kernel on {@code schema}. Omitted values are 1. */
record Binder(String text, Schema schema) {
  Kernel sum(Syntax.Sum sum) {
    List<Kernel> terms = new ArrayList<>();
    for (List<Syntax.Factor> term : sum.terms()) {
      if (term.size() == 1 && term.get(0) instanceof Syntax.Sum inner) {
        // Brackets around a whole term group nothing, so they add no variance.
        Kernel bound = sum(inner);
        terms.addAll(bound instanceof Sum nested ? nested.terms() : List.of(bound));
      } else {
        terms.add(term(term));
      }
    }
    return terms.size() == 1 ? terms.get(0) : new Sum(terms);
  }

  private Term term(List<Syntax.Factor> product) {
    List<Syntax.Literal> numbers = new ArrayList<>();
    List<Kernel> factors = new ArrayList<>();
    gather(product, numbers, factors);
    if (factors.isEmpty()) {
      Family constant = Objects.requireNonNull(Families.BY_NAME.get(Families.CONSTANT));
      factors.add(call(new Syntax.Call(Families.CONSTANT, constant, Map.of())));
    }
    double variance = 1;
    for (Syntax.Literal number : numbers) {
      variance *= positive(number, "a variance");
    }
    Origin origin =
        numbers.isEmpty()
            ? Origin.OMITTED
            : numbers.stream().allMatch(Syntax.Literal::fixed) ? Origin.FIXED : Origin.WRITTEN;
    return new Term(new Parameter(Role.VARIANCE, variance, origin, List.of()), factors);
  }

  private void gather(
      List<Syntax.Factor> product, List<Syntax.Literal> numbers, List<Kernel> factors) {
    for (Syntax.Factor factor : product) {
      if (factor instanceof Syntax.Literal number) {
        numbers.add(number);
      } else if (factor instanceof Syntax.Call call) {
        factors.add(call(call));
      } else if (factor instanceof Syntax.Sum inner && inner.terms().size() == 1) {
        gather(inner.terms().get(0), numbers, factors);
      } else {
        factors.add(sum((Syntax.Sum) factor));
      }
    }
  }

  private Kernel call(Syntax.Call call) {
    Syntax.Argument chosen = call.arguments().get(Parser.ON);
    List<Integer> on =
        chosen == null ? IntStream.range(0, schema.size()).boxed().toList() : inputs(chosen);
    List<List<Parameter>> arguments = new ArrayList<>();
    for (Family.Slot slot : call.family().slots()) {
      arguments.add(parameters(slot, call.arguments().get(slot.name()), on));
    }
    String onText =
        chosen == null
            ? ""
            : chosen.items().stream()
                .map(Binder::source)
                .collect(Collectors.joining(", ", "[", "]"));
    return new BaseKernel(call.name(), call.family(), on, onText, arguments);
  }

  private List<Parameter> parameters(
      Family.Slot slot, Syntax.@Nullable Argument argument, List<Integer> on) {
    boolean each = slot.perInput() && (argument == null || argument.isList());
    int count = each ? on.size() : 1;
    if (argument != null && argument.items().size() != count) {
      String wanted =
          each
              ? "one number, or a list with one for each of its " + count + " inputs"
              : "one number";
      throw mistake(
          argument.position(),
          "%s takes %s, but the list has %d"
              .formatted(slot.name(), wanted, argument.items().size()));
    }
    List<Parameter> parameters = new ArrayList<>();
    for (int index = 0; index < count; index++) {
      List<Integer> inputs = each ? List.of(on.get(index)) : on;
      if (argument == null) {
        parameters.add(new Parameter(slot.role(), 1, Origin.OMITTED, inputs));
      } else if (argument.items().get(index) instanceof Syntax.Literal number) {
        Origin origin = number.fixed() ? Origin.FIXED : Origin.WRITTEN;
        parameters.add(new Parameter(slot.role(), positive(number, slot.name()), origin, inputs));
      } else {
        Syntax.Item item = argument.items().get(index);
        throw mistake(item.position(), slot.name() + " must be a number, not " + source(item));
      }
    }
    return parameters;
  }

  private List<Integer> inputs(Syntax.Argument chosen) {
    Set<Integer> inputs = new LinkedHashSet<>();
    for (Syntax.Item item : chosen.items()) {
      if (!inputs.add(input(item))) {
        throw mistake(item.position(), "input " + source(item) + " is listed twice");
      }
    }
    return List.copyOf(inputs);
  }

  private int input(Syntax.Item item) {
    if (item instanceof Syntax.Name name) {
      List<String> names = schema.names();
      int index = names.indexOf(name.name());
      if (index < 0) {
        throw mistake(
            item.position(),
            "there is no input '" + name.name() + "'; " + Spelling.suggest(name.name(), names));
      }
      if (index != names.lastIndexOf(name.name())) {
        throw mistake(
            item.position(), "several inputs are named '" + name.name() + "'; use an index");
      }
      return index;
    }
    double index = ((Syntax.Literal) item).value();
    if (index != Math.rint(index) || index < 0 || index >= schema.size()) {
      throw mistake(
          item.position(),
          "there is no input %s; indices run from 0 to %d"
              .formatted(source(item), schema.size() - 1));
    }
    return (int) index;
  }

  private double positive(Syntax.Literal number, String what) {
    if (!(number.value() > 0 && Double.isFinite(number.value()))) {
      throw mistake(
          number.position(), what + " must be positive and finite, not " + source(number));
    }
    return number.value();
  }

  private static String source(Syntax.Item item) {
    if (item instanceof Syntax.Name name) {
      return name.source();
    }
    double value = ((Syntax.Literal) item).value();
    return value == 0 ? "0" : Parameter.format(value);
  }

  private IllegalArgumentException mistake(int position, String problem) {
    return Tokens.mistake(text, position, problem);
  }
}
