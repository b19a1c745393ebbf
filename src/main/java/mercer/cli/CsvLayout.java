package mercer.cli;

import com.univocity.parsers.csv.CsvParser;
import com.univocity.parsers.csv.CsvParserSettings;
import com.univocity.parsers.csv.UnescapedQuoteHandling;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mercer.frame.Columns;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/**
 * Where the table of a CSV file starts, and what separates its cells.
 *
 * @param above the number of lines above the header
 */
record CsvLayout(int above, String delimiter) {
  private static final int SEARCHED_LINES = 200;
  private static final int DETECTION_LINES = 10;
  private static final int MAX_COLUMNS = 20_000;
  private static final int MAX_CELL_CHARACTERS = 1 << 22;

  /** A line taken for the header, and how many of the expected names it has. */
  private record Candidate(CsvLayout layout, long known, boolean comment, boolean several) {}

  private static final Comparator<Candidate> LIKELIER =
      Comparator.comparingLong(Candidate::known)
          .thenComparing(candidate -> !candidate.comment())
          .thenComparing(Candidate::several);

  /** The header is the first line with the most of the {@code expected} column names. */
  static CsvLayout find(Path path, Configuration hadoop, Dialect dialect, List<String> expected)
      throws IOException {
    int first = Math.max(0, dialect.headerLine() - 1);
    int end = first + (dialect.headerLine() > 0 ? 1 : SEARCHED_LINES);
    List<String> lines = lines(path, hadoop, dialect, end + DETECTION_LINES);
    Candidate best = null;
    for (int line = first; line < Math.min(end, lines.size()); line++) {
      if (Names.isPadding(lines.get(line))) {
        continue;
      }
      // The rows tell a delimiter from a comma in a name, unless they are ragged.
      for (int count : new int[] {DETECTION_LINES, 1}) {
        Candidate candidate = candidate(lines, line, count, dialect, expected);
        if (best == null || LIKELIER.compare(candidate, best) > 0) {
          best = candidate;
        }
        if (best.known() == expected.size() && !best.comment() && best.several()) {
          return best.layout();
        }
      }
    }
    if (best == null) {
      throw new IOException(
          path.getName() + " has no header " + (first > 0 ? "on line " + (first + 1) : "line"));
    }
    return best.layout();
  }

  /** Settings that leave every cell as it is written. */
  static CsvParserSettings settings(String delimiter) {
    CsvParserSettings settings = new CsvParserSettings();
    if (delimiter.isEmpty()) {
      settings.setDelimiterDetectionEnabled(true, ',', ';', '\t', '|');
    } else {
      settings.getFormat().setDelimiter(delimiter);
    }
    settings.getFormat().setComment('\0');
    settings.getFormat().setLineSeparator("\n");
    settings.setNormalizeLineEndingsWithinQuotes(false);
    settings.setCommentProcessingEnabled(false);
    settings.setReadInputOnSeparateThread(false);
    settings.trimValues(false);
    settings.setNullValue("");
    settings.setEmptyValue("");
    settings.setMaxColumns(MAX_COLUMNS);
    settings.setMaxCharsPerColumn(MAX_CELL_CHARACTERS);
    return settings;
  }

  private static List<String> lines(Path path, Configuration hadoop, Dialect dialect, int count)
      throws IOException {
    List<String> lines = new ArrayList<>();
    try (BufferedReader text = dialect.open(path, hadoop)) {
      for (String line = text.readLine();
          line != null && lines.size() < count;
          line = text.readLine()) {
        lines.add(line);
      }
    } catch (CharacterCodingException e) {
      throw dialect.undecodable(path.getName(), e);
    }
    return lines;
  }

  private static Candidate candidate(
      List<String> lines, int line, int count, Dialect dialect, List<String> expected) {
    String text =
        lines.stream()
            .skip(line)
            .filter(each -> !each.isBlank())
            .limit(count)
            .collect(Collectors.joining("\n", "", "\n"));
    CsvParserSettings settings = settings(dialect.delimiter());
    settings.setUnescapedQuoteHandling(UnescapedQuoteHandling.STOP_AT_DELIMITER);
    settings.setInputBufferSize(text.length() + 1);
    settings.setMaxCharsPerColumn(text.length());
    CsvParser parser = new CsvParser(settings);
    parser.beginParsing(new StringReader(text));
    String[] cells = parser.parseNext();
    String delimiter =
        dialect.delimiter().isEmpty()
            ? parser.getDetectedFormat().getDelimiterString()
            : dialect.delimiter();
    parser.stopParsing();
    List<String> names =
        Stream.ofNullable(cells)
            .flatMap(Stream::of)
            .map(Names::of)
            .filter(name -> !name.isEmpty())
            .toList();
    return new Candidate(
        new CsvLayout(line, delimiter),
        expected.stream().filter(name -> !Columns.matches(names, Names.of(name)).isEmpty()).count(),
        text.startsWith("#") && !text.startsWith("#" + delimiter),
        names.size() > 1);
  }
}
