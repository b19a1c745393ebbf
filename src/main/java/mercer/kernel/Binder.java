package mercer.kernel;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import mercer.data.Schema;
import mercer.kernel.Parameter.Origin;
import mercer.kernel.Parameter.Role;

/** Turns the parse tree of a text into a kernel on a schema. Omitted values are 1. */
final class Binder {
  private static final int MAX_PARAMETERS = 100_000;

  private final String text;
  private final InputChoice inputs;

  /** The lengths, periods and so on of the whole expression so far. */
  private final AtomicInteger parameters;

  Binder(String text, Schema schema) {
    this(text, schema, new AtomicInteger());
  }

  private Binder(String text, Schema schema, AtomicInteger parameters) {
    this.parameters = parameters;
    this.text = text;
    inputs = new InputChoice(text, schema);
  }

  /** The whole expression. */
  Kernel bind(Syntax.Sum sum) {
    Kernel kernel = sum(sum);
    inputs.checkNoneIsOverlooked();
    return kernel;
  }

  /** A function on its own, of which nothing is learned. */
  Mapping bindFunction(Syntax.Call call) {
    Mapping mapping =
        new Arguments(
                this, new Syntax.Call("", Map.of(Signature.BY, call), 0), null, new ArrayList<>())
            .function(false);
    inputs.checkNoneIsOverlooked();
    return mapping;
  }

  /** For a part of the expression that sees other inputs. */
  Binder on(Schema others) {
    return new Binder(text, others, parameters);
  }

  /** Counts the parameters of a call. */
  void count(int more, int position) {
    if (parameters.addAndGet(more) > MAX_PARAMETERS) {
      throw mistake(
          position,
          "it has more than %d hyperparameters, the limit; share a length, as in rbf(length=1), or choose inputs with on="
              .formatted(MAX_PARAMETERS));
    }
  }

  InputChoice inputs() {
    return inputs;
  }

  /**
   * A kernel inside another.
   *
   * @param scaled whether a lone call has a variance; often the outer kernel makes one redundant
   */
  Kernel operand(Syntax.Sum sum, boolean scaled) {
    List<Syntax.Factor> first = sum.terms().get(0);
    return !scaled
            && sum.terms().size() == 1
            && first.size() == 1
            && first.get(0) instanceof Syntax.Call call
        ? call(call)
        : sum(sum);
  }

  private Kernel sum(Syntax.Sum sum) {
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
      factors.add(call(new Syntax.Call(Constant.NAME, Map.of(), 0)));
    }
    double variance = 1;
    for (Syntax.Literal number : numbers) {
      variance *= number(number, "a variance", false);
      if (variance == 0 || Double.isInfinite(variance)) {
        throw mistake(number.position(), "the numbers of this term multiply to " + variance);
      }
    }
    numbers.removeIf(number -> number.origin() == Origin.OMITTED);
    Origin origin =
        numbers.isEmpty()
            ? Origin.OMITTED
            : numbers.stream().allMatch(n -> n.origin() == Origin.FIXED)
                ? Origin.FIXED
                : Origin.WRITTEN;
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
    Signature<Family> signature = Objects.requireNonNull(Catalogue.kernels().get(call.name()));
    List<NamedKernel.Group> groups = new ArrayList<>();
    List<Kernel> operands = new ArrayList<>();
    Arguments arguments = new Arguments(this, call, groups, operands);
    Family family = signature.reader().apply(arguments);
    return new NamedKernel(arguments.printed(signature), family, groups, operands);
  }

  /** The value of a parameter. */
  double number(Syntax.Item item, String what, boolean mayBeZero) {
    if (!(item instanceof Syntax.Literal number)) {
      throw mistake(item.position(), what + " must be a number, not " + item.source());
    }
    if (!(Double.isFinite(number.value())
        && (number.value() > 0 || (mayBeZero && number.value() == 0)))) {
      throw mistake(
          item.position(),
          "%s must be %s and finite, not %s"
              .formatted(what, mayBeZero ? "0 or more" : "positive", item.source()));
    }
    return number.value();
  }

  IllegalArgumentException mistake(int position, String problem) {
    return Tokens.mistake(text, position, problem);
  }
}
