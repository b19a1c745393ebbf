package mercer.store;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import mercer.data.Column;
import mercer.data.InputType;
import mercer.data.Inputs;
import mercer.data.Numbers;
import mercer.data.Observations;
import mercer.data.Schema;
import mercer.data.Symbol;
import mercer.data.Symbols;

/**
 * The saved form of rows: numbers as matrices, and each other input as a JSON list.
 *
 * @param prefix what their names start with
 */
record SavedRows(Bundle bundle, String prefix) {
  /** The names of its components are keys of the file, and must never change. */
  private record Graph(List<String> labels, List<List<Integer>> edges) {}

  SavedRows(Bundle bundle) {
    this(bundle, "");
  }

  void put(Observations rows) {
    put(rows.inputs());
    bundle
        .put(prefix + "targets", rows.targets())
        .put(prefix + "knownNoise", rows.knownNoise())
        .put(prefix + "weights", rows.weights());
  }

  void put(Inputs inputs) {
    for (int input = 0; input < inputs.schema().size(); input++) {
      String name = prefix + "input-" + input;
      if (inputs.schema().type(input).isNumeric()) {
        bundle.put(name, inputs.numbers(input));
      } else if (inputs.schema().type(input) == InputType.SPARSE) {
        List<Symbol.Sparse> rows =
            inputs.symbols(input).values().stream().map(Symbol.Sparse.class::cast).toList();
        bundle
            .put(
                name + "-counts",
                new Numbers(rows.stream().mapToDouble(row -> row.indices().length).toArray()))
            .put(
                name + "-indices",
                new Numbers(
                    rows.stream()
                        .flatMapToDouble(row -> Arrays.stream(row.indices()).asDoubleStream())
                        .toArray()))
            .put(
                name + "-values",
                new Numbers(
                    rows.stream().flatMapToDouble(row -> Arrays.stream(row.values())).toArray()));
      } else {
        bundle.putList(
            name, inputs.symbols(input).values().stream().map(SavedRows::plain).toList());
      }
    }
  }

  Observations observations(Schema schema, int rows, int outputs) throws IOException {
    return new Observations(
        inputs(schema, rows),
        bundle.matrix(prefix + "targets", rows, outputs),
        bundle.column(prefix + "knownNoise", rows),
        bundle.column(prefix + "weights", rows));
  }

  Inputs inputs(Schema schema, int rows) throws IOException {
    List<Column> columns = new ArrayList<>();
    for (int input = 0; input < schema.size(); input++) {
      String name = prefix + "input-" + input;
      InputType type = schema.type(input);
      columns.add(
          type.isNumeric()
              ? bundle.column(name, rows)
              : new Symbols(
                  type == InputType.SPARSE ? sparse(name, rows) : symbols(name, type, rows)));
    }
    return new Inputs(schema, columns);
  }

  private static Object plain(Symbol symbol) {
    if (symbol instanceof Symbol.Graph graph) {
      return new Graph(graph.labels(), graph.edges());
    }
    return symbol instanceof Symbol.Text text ? text.value() : ((Symbol.Items) symbol).items();
  }

  private List<Symbol> symbols(String name, InputType type, int rows) throws IOException {
    List<Symbol> symbols = new ArrayList<>();
    for (JsonNode value : bundle.list(name, rows)) {
      if (type == InputType.GRAPH) {
        Graph graph = Json.MAPPER.treeToValue(value, Graph.class);
        symbols.add(new Symbol.Graph(graph.labels(), graph.edges()));
      } else if (type == InputType.ITEMS) {
        symbols.add(new Symbol.Items(List.of(Json.MAPPER.treeToValue(value, String[].class))));
      } else {
        symbols.add(new Symbol.Text(Json.MAPPER.treeToValue(value, String.class)));
      }
    }
    return symbols;
  }

  private List<Symbol> sparse(String name, int rows) throws IOException {
    double[] counts = bundle.column(name + "-counts", rows).values();
    int total = (int) Arrays.stream(counts).sum();
    double[] indices = bundle.column(name + "-indices", total).values();
    double[] values = bundle.column(name + "-values", total).values();
    List<Symbol> symbols = new ArrayList<>();
    for (int row = 0, from = 0; row < rows; row++) {
      int to = from + (int) counts[row];
      symbols.add(
          new Symbol.Sparse(
              Arrays.stream(indices, from, to).mapToInt(index -> (int) index).toArray(),
              Arrays.copyOfRange(values, from, to)));
      from = to;
    }
    return symbols;
  }
}
