package mercer.cli;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * The objects of one JSON Lines file, or of one JSON array, as records. Spark's own reader sorts
 * the keys, rewrites numbers and cannot name a line.
 */
final class JsonFile implements Records {
  private static final ObjectMapper MAPPER =
      new ObjectMapper()
          .enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION)
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS.mappedFeature());

  private final String name;
  private final Dialect dialect;
  private final List<String> titles;
  private final JsonParser parser;
  private long line;

  JsonFile(Path path, Configuration hadoop, Dialect dialect, List<String> titles)
      throws IOException {
    name = path.getName();
    this.dialect = dialect;
    this.titles = titles;
    parser = MAPPER.createParser(dialect.open(path, hadoop));
  }

  /** Every key in order of appearance. Writers leave out a null, so no one object tells. */
  static List<String> keys(List<Path> parts, Configuration hadoop, Dialect dialect)
      throws IOException {
    Set<String> keys = new LinkedHashSet<>();
    for (Path part : parts) {
      try (JsonFile file = new JsonFile(part, hadoop, dialect, List.of())) {
        for (Map<String, String> cells = file.object(); cells != null; cells = file.object()) {
          keys.addAll(cells.keySet());
        }
      }
    }
    return List.copyOf(keys);
  }

  @Override
  public List<String> titles() {
    return titles;
  }

  @Override
  public String @Nullable [] next() {
    Map<String, String> cells = object();
    return cells == null
        ? null
        : titles.stream().map(key -> cells.getOrDefault(key, "")).toArray(String[]::new);
  }

  @Override
  public String place() {
    return name + ", line " + line;
  }

  @Override
  public void close() throws IOException {
    parser.close();
  }

  private @Nullable Map<String, String> object() {
    try {
      JsonToken token = parser.nextToken();
      while (token == JsonToken.START_ARRAY || token == JsonToken.END_ARRAY) {
        token = parser.nextToken();
      }
      if (token == null) {
        return null;
      }
      line = parser.currentTokenLocation().getLineNr();
      if (token != JsonToken.START_OBJECT) {
        throw mistake("a row must be a JSON object, such as {\"x\": 1}");
      }
      Map<String, String> cells = new LinkedHashMap<>();
      for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
        JsonToken value = parser.nextToken();
        cells.put(
            key,
            value.isStructStart()
                ? MAPPER.readTree(parser).toString()
                : value == JsonToken.VALUE_NULL ? "" : parser.getText());
      }
      return cells;
    } catch (JsonProcessingException e) {
      line = parser.currentLocation().getLineNr();
      throw mistake("it is not valid JSON: " + e.getOriginalMessage());
    } catch (CharacterCodingException e) {
      throw dialect.undecodable(name, e);
    } catch (IOException e) {
      throw new UncheckedIOException(name + ": " + e.getMessage(), e);
    }
  }
}
