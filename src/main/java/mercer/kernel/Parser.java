package mercer.kernel;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import mercer.data.Spelling;
import mercer.kernel.Parameter.Origin;

/**
 * Reads the expression language. An argument's name says which of its three forms it has.
 *
 * <pre>
 * sum      = product {"+" product}
 * product  = factor {"*" factor}
 * factor   = literal | call | "(" sum ")"
 * call     = word "(" [argument {"," argument}] ")"
 * argument = [word "="] (sum | call | item)
 * item     = number | word | quoted | "[" item {"," item} "]" | "fixed(" item ")"
 * literal  = number | "fixed(" number ")"
 * </pre>
 */
final class Parser {
  private static final String FIXED = "fixed";

  /**
   * Kernels and their depth count as they are printed, whatever variances and lengths that adds, so
   * that the expression of a fitted model can always be read again.
   */
  private static final int MAX_KERNELS = 1000;

  private static final int MAX_DEPTH = 50;
  private static final int MAX_LIST_DEPTH = 10;
  private static final int MAX_CHARACTERS = 5_000_000;

  private final Tokens tokens;
  private int kernels;
  private int depth;

  private Parser(String text) {
    tokens = new Tokens(text);
  }

  static Syntax.Sum parse(String text) {
    Parser parser = new Parser(text);
    Syntax.Sum sum = parser.sum();
    if (!parser.tokens.atEnd()) {
      throw parser.tokens.expected("'+', '*' or the end");
    }
    return sum;
  }

  /** The call of a function, such as a linear model's basis. */
  static Syntax.Call parseFunction(String text) {
    Parser parser = new Parser(text);
    Syntax.Call call = (Syntax.Call) parser.argument(Signature.BY);
    if (!parser.tokens.atEnd()) {
      throw parser.tokens.expected("the end");
    }
    return call;
  }

  /** For text that a user gives. What is printed may be longer. */
  static void checkLength(String text) {
    if (text.length() > MAX_CHARACTERS) {
      throw Tokens.mistake(
          text,
          MAX_CHARACTERS,
          "it has more than %d characters, the limit; write large tables in a kernel of your own"
              .formatted(MAX_CHARACTERS));
    }
  }

  private Syntax.Sum nestedSum() {
    checkDepth(++depth, MAX_DEPTH);
    Syntax.Sum inner = sum();
    depth--;
    return inner;
  }

  private void checkDepth(int reached, int most) {
    if (reached > most) {
      throw tokens.mistake(
          tokens.position(), "brackets nest deeper than " + most + ", the limit; flatten them");
    }
  }

  private void count(int more) {
    kernels += more;
    if (kernels > MAX_KERNELS) {
      throw tokens.mistake(
          tokens.position(),
          "it has more than %d kernels, the limit; one kernel can take many inputs with on="
              .formatted(MAX_KERNELS));
    }
  }

  private Syntax.Sum sum() {
    List<List<Syntax.Factor>> terms = new ArrayList<>();
    do {
      List<Syntax.Factor> factors = new ArrayList<>();
      do {
        factors.add(factor());
      } while (tokens.accept('*'));
      // Numbers on their own stand for constant().
      count(factors.stream().allMatch(Syntax.Literal.class::isInstance) ? 1 : 0);
      terms.add(factors);
    } while (tokens.accept('+'));
    return new Syntax.Sum(terms);
  }

  private Syntax.Factor factor() {

    if (tokens.accept('(')) {
      Syntax.Sum inner = nestedSum();
      tokens.expect(')', "'+', '*' or ')'");
      return inner;
    }
    if (tokens.atNumber() || tokens.atCall(FIXED)) {
      int position = tokens.position();
      if (item(Origin.WRITTEN, 0) instanceof Syntax.Literal number) {
        return number;
      }
      throw tokens.mistake(position, "a variance is one number");
    }
    if (!tokens.atWord()) {
      throw tokens.expected("a kernel such as rbf(), a number or '('");
    }
    Map<String, List<String>> known =
        new LinkedHashMap<>(Catalogue.argumentsOf(Catalogue.kernels()));
    known.putAll(Shorthands.ARGUMENTS);
    Syntax.Factor factor = Shorthands.expand(call("kernel", known), tokens);
    if (factor instanceof Syntax.Sum expanded) {
      checkDepth(depth + 1, MAX_DEPTH);
      count(expanded.terms().size());
    } else {
      count(1);
    }
    return factor;
  }

  private Syntax.Call call(String kind, Map<String, List<String>> known) {
    int position = tokens.position();
    String name = tokens.word();
    List<String> valid = known.get(name);
    if (valid == null) {
      throw tokens.mistake(
          position,
          name.equals(KernelExpression.AUTO)
              ? "'auto' must be the whole expression, with no brackets"
              : "unknown %s '%s'; %s. If it is your own, its jar must be on the class path"
                  .formatted(kind, name, Spelling.suggest(name, known.keySet())));
    }
    tokens.expect('(', "'(', as in " + name + "(),");
    Map<String, Syntax.Value> arguments = new LinkedHashMap<>();
    if (!tokens.accept(')')) {
      do {
        int start = tokens.position();
        String key = argumentName(name, valid, arguments.size());
        if (arguments.put(key, argument(key)) != null) {
          throw tokens.mistake(start, "'" + key + "' is given twice");
        }
      } while (tokens.accept(','));
      tokens.expect(')', "',' or ')'");
    }
    return new Syntax.Call(name, arguments, position);
  }

  private String argumentName(String callee, List<String> valid, int index) {
    int position = tokens.position();
    if (!tokens.atNamedArgument()) {
      if (index >= valid.size() || Signature.NAMED_ONLY.contains(valid.get(index))) {
        throw tokens.expected("')' or a named argument (" + String.join("=, ", valid) + "=)");
      }
      return valid.get(index);
    }
    String key = tokens.word();
    if (!valid.contains(key)) {
      throw tokens.mistake(
          position, callee + " has no argument '" + key + "'; " + Spelling.suggest(key, valid));
    }
    tokens.expect('=', "'='");
    return key;
  }

  private Syntax.Value argument(String name) {
    if (Signature.KERNEL_VALUED.contains(name)) {
      return nestedSum();
    }
    if (!name.equals(Signature.BY)) {
      return item(Origin.WRITTEN, 0);
    }
    if (!tokens.atWord()) {
      throw tokens.expected("a function such as log()");
    }
    return call("function", Catalogue.argumentsOf(Catalogue.functions()));
  }

  private Syntax.Item item(Origin origin, int level) {
    checkDepth(level, MAX_LIST_DEPTH);
    int position = tokens.position();
    if (tokens.atCall(FIXED)) {
      tokens.word();
      tokens.accept('(');
      Syntax.Item inner = item(Origin.FIXED, level + 1);
      tokens.expect(')', "')'");
      return inner;
    }
    if (tokens.accept('[')) {
      List<Syntax.Item> items = new ArrayList<>();
      do {
        items.add(item(origin, level + 1));
      } while (tokens.accept(','));
      tokens.expect(']', "',' or ']'");
      return new Syntax.Items(items, position);
    }
    if (origin == Origin.FIXED || tokens.atNumber()) {
      return new Syntax.Literal(tokens.number(), origin, position);
    }
    return name(position);
  }

  private Syntax.Name name(int position) {
    if (tokens.atQuoted()) {
      String source = tokens.quoted();
      String quote = source.substring(0, 1);
      String name = source.substring(1, source.length() - 1).replace(quote + quote, quote);
      return new Syntax.Name(name, source, position);
    }
    if (!tokens.atWord()) {
      throw tokens.expected("a number or an input's name");
    }
    String word = tokens.word();
    if (tokens.accept('(')) {
      throw tokens.mistake(
          position, "unknown function '" + word + "'; did you mean 'fixed'? A kernel needs over=");
    }
    return new Syntax.Name(word, word, position);
  }
}
