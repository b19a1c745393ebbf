package mercer.cli;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import mercer.cli.CellReader.Kind;
import mercer.cli.Notation.Mark;
import mercer.frame.Columns;
import mercer.store.Locations;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * How a fit read its file. It is saved beside the pipeline's stages, where Spark does not look.
 *
 * @param delimiter empty if the file was not CSV
 * @param dateFormats the pattern of each column of dates or times of day
 * @param categories the first rows' values of each column of text that has few
 */
record Conventions(
    int formatVersion,
    String delimiter,
    Mark decimal,
    boolean thousands,
    List<String> missing,
    Map<String, String> dateFormats,
    Map<String, List<String>> categories) {
  private static final int VERSION = 1;
  private static final String FILE = "columns.json";
  private static final ObjectMapper MAPPER =
      new ObjectMapper()
          .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
          .enable(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES);

  /** Those before a fit, and of a model that was not fitted to a file. */
  static final Conventions NONE =
      new Conventions(VERSION, "", Mark.POINT, false, List.of(), Map.of(), Map.of());

  static Conventions of(Table table, List<CellReader> readers, Survey survey) {
    Map<String, List<String>> categories = new LinkedHashMap<>();
    readers.stream()
        .filter(reader -> reader.kind() == Kind.TEXT)
        .forEach(reader -> categories.put(reader.column(), survey.categories(reader.column())));
    readers.stream()
        .filter(reader -> reader.kind() == Kind.CLASS)
        .forEach(reader -> categories.put(reader.column(), reader.categories()));
    Map<String, String> patterns = new LinkedHashMap<>();
    readers.stream()
        .filter(reader -> reader.kind() == Kind.DATE || reader.kind() == Kind.TIME_OF_DAY)
        .forEach(reader -> patterns.put(reader.column(), reader.pattern().text()));
    CellReader any = readers.get(0);
    return new Conventions(
        VERSION,
        table.delimiter(),
        any.notation().decimal(),
        any.notation().thousands(),
        any.markers().given(),
        patterns,
        categories);
  }

  static Conventions load(Path model, Configuration hadoop) throws IOException {
    Path file = new Path(model, FILE);
    FileSystem files = Locations.plainFileSystem(file, hadoop);
    if (!files.exists(file)) {
      return NONE;
    }
    try (InputStream in = files.open(file)) {
      JsonNode tree = MAPPER.readTree(in);
      if (tree.path("formatVersion").asInt() > VERSION) {
        throw new IOException(file + " was saved by a later release of Mercer; upgrade to read it");
      }
      return MAPPER.readValue(tree.toString(), Conventions.class);
    } catch (JsonProcessingException e) {
      throw new IOException(file + " is damaged; fit the model again", e);
    }
  }

  void save(Path model, Configuration hadoop) throws IOException {
    Path file = new Path(model, FILE);
    try (OutputStream out = Locations.plainFileSystem(file, hadoop).create(file)) {
      out.write(MAPPER.writerWithDefaultPrettyPrinter().writeValueAsBytes(this));
    }
  }

  Notation notation() {
    return new Notation(decimal, thousands);
  }

  /** The pattern of a column, if it has one. ISO dates need none, and rule out no other form. */
  List<DatePattern> patterns(String column) {
    return lookUp(dateFormats, column)
        .map(DatePattern::of)
        .filter(pattern -> !pattern.isIso())
        .toList();
  }

  List<String> categoriesOf(String column) {
    return lookUp(categories, column).flatMap(List::stream).toList();
  }

  private static <T> Stream<T> lookUp(Map<String, T> byColumn, String column) {
    return Columns.matches(List.copyOf(byColumn.keySet()), column).stream().map(byColumn::get);
  }
}
