package mercer.kernel;

import java.util.List;
import java.util.Map;

/** The parse tree of a kernel expression. A position is an index into its text. */
final class Syntax {
  private Syntax() {}

  /** What can be multiplied. */
  sealed interface Factor permits Sum, Call, Literal {}

  /** What an argument can hold, alone or in a list. */
  sealed interface Item permits Literal, Name {
    int position();
  }

  /** A sum of products. */
  record Sum(List<List<Factor>> terms) implements Factor {}

  record Call(String name, Family family, Map<String, Argument> arguments) implements Factor {}

  record Argument(List<Item> items, boolean isList, int position) {}

  record Literal(double value, boolean fixed, int position) implements Factor, Item {}

  /** An input's name, and how it was written. */
  record Name(String name, String source, int position) implements Item {}
}
