package mercer.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.commonmark.node.Code;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.Node;
import org.commonmark.parser.Parser;

/** One page of the manual: the README, or a page in docs. */
public record Manual(Path file, Node document) {
  public static List<Manual> pages() {
    try (Stream<Path> docs = Files.list(Path.of("docs"))) {
      return Stream.concat(Stream.of(Path.of("README.md")), docs.sorted())
          .filter(file -> file.toString().endsWith(".md"))
          .map(Manual::page)
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static Manual page(Path file) {
    try {
      return new Manual(file, Parser.builder().build().parse(Files.readString(file)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The nodes of one type at or below a node, in order. */
  public static <T> Stream<T> within(Node node, Class<T> type) {
    return Stream.concat(
        Stream.of(node).filter(type::isInstance).map(type::cast),
        Stream.iterate(node.getFirstChild(), child -> child != null, Node::getNext)
            .flatMap(child -> within(child, type)));
  }

  /** The text of each fenced block in a language; empty for those that name none. */
  public Stream<String> blocks(String language) {
    return within(document, FencedCodeBlock.class)
        .filter(block -> block.getInfo().equals(language))
        .map(FencedCodeBlock::getLiteral);
  }

  /** What stands between backticks. */
  public Stream<String> spans() {
    return within(document, Code.class).map(Code::getLiteral);
  }

  @Override
  public String toString() {
    return file.toString();
  }
}
