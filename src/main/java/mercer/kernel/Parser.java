package mercer.kernel;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import mercer.data.Spelling;

/**
 * Reads the expression language.
 *
 * <pre>
 * sum      = product {"+" product}
 * product  = factor {"*" factor}
 * factor   = literal | call | "(" sum ")"
 * call     = word "(" [argument {"," argument}] ")"
 * argument = [word "="] (items | "fixed(" items ")")
 * items    = item | "[" item {"," item} "]"
 * item     = literal | word | quoted
 * literal  = number | "fixed(" number ")"
 * </pre>
 */
final class Parser {
  static final String ON = "on";

  private static final String FIXED = "fixed";
  private static final int MAX_DEPTH = 50;
  private static final int MAX_CALLS = 1000;

  private final Tokens tokens;
  private int calls;

  private Parser(String text) {
    tokens = new Tokens(text);
  }

  static Syntax.Sum parse(String text) {
    Parser parser = new Parser(text);
    Syntax.Sum sum = parser.sum(0);
    if (!parser.tokens.atEnd()) {
      throw parser.tokens.expected("'+', '*' or the end");
    }
    return sum;
  }

  private Syntax.Sum sum(int depth) {
    if (depth > MAX_DEPTH) {
      throw tokens.mistake(tokens.position(), "brackets nest deeper than " + MAX_DEPTH);
    }
    List<List<Syntax.Factor>> terms = new ArrayList<>();
    do {
      List<Syntax.Factor> factors = new ArrayList<>();
      do {
        factors.add(factor(depth));
      } while (tokens.accept('*'));
      terms.add(factors);
    } while (tokens.accept('+'));
    return new Syntax.Sum(terms);
  }

  private Syntax.Factor factor(int depth) {
    if (++calls > MAX_CALLS) {
      throw tokens.mistake(tokens.position(), "more than " + MAX_CALLS + " factors");
    }
    if (tokens.accept('(')) {
      Syntax.Sum inner = sum(depth + 1);
      tokens.expect(')', "'+', '*' or ')'");
      return inner;
    }
    if (tokens.atNumber() || tokens.atCall(FIXED)) {
      return literal(false);
    }
    if (!tokens.atWord()) {
      throw tokens.expected("a kernel such as rbf(), a number or '('");
    }
    return call();
  }

  private Syntax.Call call() {
    int position = tokens.position();
    String name = tokens.word();
    Family family = Families.BY_NAME.get(name);
    if (family == null) {
      throw tokens.mistake(
          position,
          name.equals(KernelExpression.AUTO)
              ? "'auto' must be the whole expression, with no brackets"
              : "unknown kernel '"
                  + name
                  + "'; "
                  + Spelling.suggest(name, Families.BY_NAME.keySet()));
    }
    tokens.expect('(', "'(', as in " + name + "(),");
    Map<String, Syntax.Argument> arguments = new LinkedHashMap<>();
    if (!tokens.accept(')')) {
      do {
        int start = tokens.position();
        String key = argumentName(name, family, arguments.size());
        if (arguments.put(key, argument()) != null) {
          throw tokens.mistake(start, "'" + key + "' is given twice");
        }
      } while (tokens.accept(','));
      tokens.expect(')', "',' or ')'");
    }
    return new Syntax.Call(name, family, arguments);
  }

  private String argumentName(String kernel, Family family, int index) {
    List<String> valid =
        Stream.concat(family.slots().stream().map(Family.Slot::name), Stream.of(ON)).toList();
    int position = tokens.position();
    if (!tokens.atNamedArgument()) {
      if (index >= family.slots().size()) {
        throw tokens.expected("')' or a named argument (" + String.join("=, ", valid) + "=)");
      }
      return valid.get(index);
    }
    String key = tokens.word();
    if (!valid.contains(key)) {
      throw tokens.mistake(
          position, kernel + " has no argument '" + key + "'; " + Spelling.suggest(key, valid));
    }
    tokens.expect('=', "'='");
    return key;
  }

  private Syntax.Argument argument() {
    int position = tokens.position();
    boolean fixed = openFixed();
    boolean isList = tokens.accept('[');
    List<Syntax.Item> items = new ArrayList<>();
    do {
      items.add(item(fixed));
    } while (isList && tokens.accept(','));
    if (isList) {
      tokens.expect(']', "',' or ']'");
    }
    if (fixed) {
      tokens.expect(')', "')'");
    }
    return new Syntax.Argument(items, isList, position);
  }

  private Syntax.Item item(boolean fixed) {
    int position = tokens.position();
    if (fixed || tokens.atNumber() || tokens.atCall(FIXED)) {
      return literal(fixed);
    }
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
      throw tokens.mistake(position, "unknown function '" + word + "'; did you mean 'fixed'?");
    }
    return new Syntax.Name(word, word, position);
  }

  private Syntax.Literal literal(boolean inFixed) {
    int position = tokens.position();
    boolean fixed = openFixed();
    double value = tokens.number();
    if (fixed) {
      tokens.expect(')', "')'");
    }
    return new Syntax.Literal(value, fixed || inFixed, position);
  }

  private boolean openFixed() {
    if (!tokens.atCall(FIXED)) {
      return false;
    }
    tokens.word();
    return tokens.accept('(');
  }
}
