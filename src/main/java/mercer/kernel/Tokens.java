package mercer.kernel;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A cursor over the text of a kernel expression, which always rests on a token or at the end. */
final class Tokens {
  private static final Pattern NUMBER =
      Pattern.compile("[-+]?(?:[0-9]++\\.?[0-9]*+|\\.[0-9]++)(?:[eE][-+]?[0-9]++)?");
  private static final Pattern WORD = Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_.]*+");
  private static final Pattern QUOTED = Pattern.compile("'(?:[^']++|'')*+'|\"(?:[^\"]++|\"\")*+\"");
  private static final Pattern NAMED = Pattern.compile(WORD.pattern() + "\\s*+=");
  private static final int CONTEXT = 30;

  private final String text;
  private int position;

  Tokens(String text) {
    this.text = text;
    advance(0);
  }

  /** The error for a mistake at an index of {@code text}; users count positions from 1. */
  static IllegalArgumentException mistake(String text, int index, String problem) {
    int from = Math.max(0, index - CONTEXT);
    int to = Math.min(text.length(), index + CONTEXT);
    String excerpt =
        (from > 0 ? "..." : "")
            + text.substring(from, to).replaceAll("\\s", " ")
            + (to < text.length() ? "..." : "");
    return new IllegalArgumentException(
        "kernel \"%s\", position %d: %s".formatted(excerpt, index + 1, problem));
  }

  IllegalArgumentException mistake(int index, String problem) {
    return mistake(text, index, problem);
  }

  IllegalArgumentException expected(String what) {
    String found = atEnd() ? "the end" : "'" + Character.toString(text.codePointAt(position)) + "'";
    return mistake(position, "expected " + what + " but found " + found);
  }

  int position() {
    return position;
  }

  boolean atEnd() {
    return position == text.length();
  }

  boolean accept(char symbol) {
    boolean found = !atEnd() && text.charAt(position) == symbol;
    if (found) {
      advance(position + 1);
    }
    return found;
  }

  void expect(char symbol, String what) {
    if (!accept(symbol)) {
      throw expected(what);
    }
  }

  boolean atNumber() {
    return matcher(NUMBER).lookingAt();
  }

  boolean atWord() {
    return matcher(WORD).lookingAt();
  }

  /** Whether the call of {@code function} starts here. */
  boolean atCall(String function) {
    Matcher word = matcher(WORD);
    return word.lookingAt()
        && word.group().equals(function)
        && text.startsWith("(", skipSpace(word.end()));
  }

  boolean atQuoted() {
    return matcher(QUOTED).lookingAt();
  }

  /** Whether a word and an equals sign come next. */
  boolean atNamedArgument() {
    return matcher(NAMED).lookingAt();
  }

  double number() {
    return Double.parseDouble(take(NUMBER, "a number"));
  }

  String word() {
    return take(WORD, "a name");
  }

  /** A quoted name, with its quotes. */
  String quoted() {
    return take(QUOTED, "a quoted name");
  }

  private String take(Pattern pattern, String what) {
    Matcher matcher = matcher(pattern);
    if (!matcher.lookingAt()) {
      throw expected(what);
    }
    advance(matcher.end());
    return matcher.group();
  }

  private Matcher matcher(Pattern pattern) {
    return pattern.matcher(text).region(position, text.length());
  }

  private void advance(int index) {
    position = skipSpace(index);
  }

  private int skipSpace(int index) {
    int next = index;
    while (next < text.length() && Character.isWhitespace(text.charAt(next))) {
      next++;
    }
    return next;
  }
}
