package mercer.cli;

import com.univocity.parsers.common.TextParsingException;
import com.univocity.parsers.csv.CsvParser;
import com.univocity.parsers.csv.CsvParserSettings;
import com.univocity.parsers.csv.UnescapedQuoteHandling;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.SequenceInputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import mercer.store.Staging;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.jspecify.annotations.Nullable;

/** The records of one UTF-8 CSV file, which may be compressed, with their line numbers. */
final class CsvFile implements AutoCloseable {
  private static final int MAX_COLUMNS = 20_000;
  private static final int MAX_CELL_CHARACTERS = 1 << 22;

  /**
   * A record added after the file's own. The parser lets an unclosed quote swallow it in silence.
   */
  private static final String END = "\uFFFF";

  private final String name;
  private final CsvParser parser;
  private final List<String> header;
  private String @Nullable [] upcoming;
  private long line;

  CsvFile(Path path, Configuration hadoop) throws IOException {
    name = path.getName();
    parser = open(path, hadoop, delimiter(path, hadoop), UnescapedQuoteHandling.RAISE_ERROR);
    upcoming = next(parser);
    String[] first = next();
    if (first == null) {
      throw new IOException(name + " has no header line");
    }
    header = Arrays.stream(first).map(String::strip).toList();
  }

  /** The first record's cells, without surrounding spaces. */
  List<String> header() {
    return header;
  }

  /** The next record that is not blank, or null at the end. */
  String @Nullable [] next() {
    String[] cells = upcoming;
    if (cells != null) {
      line = parser.getContext().currentLine();
      upcoming = next(parser);
      String last = cells[cells.length - 1];
      if (last.endsWith(END)) {
        line -= last.lines().count() - 1;
        throw mistake("a quote opens here and is never closed");
      }
    }
    return cells;
  }

  boolean atLastRecord() {
    return upcoming == null;
  }

  /** The error for the record that was read last. */
  IllegalArgumentException mistake(String problem) {
    return new IllegalArgumentException("%s, line %d: %s".formatted(name, line, problem));
  }

  @Override
  public void close() {
    parser.stopParsing();
  }

  /**
   * The delimiter that gives the header the most columns: unlike rows, it has no decimal commas.
   */
  private char delimiter(Path path, Configuration hadoop) throws IOException {
    char best = ',';
    int most = 0;
    for (char candidate : new char[] {',', ';', '\t', '|'}) {
      CsvParser trial = open(path, hadoop, candidate, UnescapedQuoteHandling.STOP_AT_DELIMITER);
      String[] cells = next(trial);
      trial.stopParsing();
      if (cells != null && cells.length > most) {
        best = candidate;
        most = cells.length;
      }
    }
    return best;
  }

  private CsvParser open(
      Path path, Configuration hadoop, char delimiter, UnescapedQuoteHandling strayQuotes)
      throws IOException {
    CsvParserSettings settings = new CsvParserSettings();
    settings.getFormat().setDelimiter(delimiter);
    settings.setLineSeparatorDetectionEnabled(true);
    settings.setNormalizeLineEndingsWithinQuotes(false);
    settings.setCommentProcessingEnabled(false);
    settings.setReadInputOnSeparateThread(false);
    settings.trimValues(false);
    settings.setUnescapedQuoteHandling(strayQuotes);
    settings.setNullValue("");
    settings.setEmptyValue("");
    settings.setMaxColumns(MAX_COLUMNS);
    settings.setMaxCharsPerColumn(MAX_CELL_CHARACTERS);
    InputStream raw = Staging.plainFileSystem(path, hadoop).open(path);
    CompressionCodec codec = new CompressionCodecFactory(hadoop).getCodec(path);
    InputStream bytes =
        BOMInputStream.builder()
            .setInputStream(codec == null ? raw : codec.createInputStream(raw))
            .get();
    InputStream end = new ByteArrayInputStream(("\n" + END).getBytes(StandardCharsets.UTF_8));
    CsvParser opened = new CsvParser(settings);
    return explaining(
        () -> {
          opened.beginParsing(
              new InputStreamReader(
                  new SequenceInputStream(bytes, end), StandardCharsets.UTF_8.newDecoder()));
          return opened;
        });
  }

  private String @Nullable [] next(CsvParser from) {
    String[] cells;
    do {
      cells = explaining(from::parseNext);
    } while (cells != null && Arrays.stream(cells).allMatch(String::isBlank));
    return cells == null || cells[0].equals(END) ? null : cells;
  }

  private <T> T explaining(Supplier<T> parsing) {
    try {
      return parsing.get();
    } catch (TextParsingException | IllegalStateException e) {
      throw new IllegalArgumentException(
          ExceptionUtils.indexOfType(e, CharacterCodingException.class) >= 0
              ? name + " is not UTF-8 text; save it as CSV UTF-8"
              : "%s, after line %d: %s"
                  .formatted(
                      name,
                      line,
                      e.getMessage() != null && e.getMessage().contains("Unescaped quote")
                          ? "a quote is not closed, or one inside a quoted cell is not doubled"
                          : ExceptionUtils.getRootCause(e).getMessage()),
          e);
    }
  }
}
