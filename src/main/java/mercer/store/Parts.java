package mercer.store;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import mercer.data.Inputs;
import mercer.data.Schema;
import mercer.linalg.Matrix;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * The saved form of a model that has no factor, or of one piece of it.
 *
 * @param widths the numbers in each feature column
 * @param rows the inputs of its training rows or centres, if it has any
 */
public record Parts(
    Schema inputs,
    List<Integer> widths,
    String expression,
    Map<String, Double> numbers,
    Map<String, Matrix> matrices,
    @Nullable Inputs rows) {

  /** The names of its components are the keys of the file, and must never change. */
  private record Manifest(
      int formatVersion,
      List<Entries.Input> inputs,
      List<Integer> columnWidths,
      String expression,
      Map<String, Double> numbers,
      int rows) {}

  public void write(Path folder, Configuration hadoop) throws IOException {
    Bundle bundle =
        new Bundle(
            new Manifest(
                Manifests.FORMAT_VERSION,
                Entries.Input.of(inputs),
                widths,
                expression,
                new TreeMap<>(numbers),
                rows == null ? 0 : rows.rows()));
    new TreeMap<>(matrices).forEach(bundle::put);
    if (rows != null) {
      new SavedRows(bundle).put(rows);
    }
    bundle.write(folder, hadoop);
  }

  public static Parts read(Path folder, Configuration hadoop) throws IOException {
    Bundle bundle = Bundle.read(folder, hadoop);
    Manifest manifest = bundle.manifest(Manifest.class);
    Schema inputs = Entries.Input.schema(manifest.inputs());
    Inputs rows =
        manifest.rows() == 0 ? null : new SavedRows(bundle).inputs(inputs, manifest.rows());
    return new Parts(
        inputs,
        manifest.columnWidths(),
        manifest.expression(),
        manifest.numbers(),
        bundle.matrices(),
        rows);
  }

  public double number(String name) throws IOException {
    return present(numbers.get(name), name);
  }

  public Matrix matrix(String name) throws IOException {
    return present(matrices.get(name), name);
  }

  public Inputs savedRows() throws IOException {
    return present(rows, "rows");
  }

  private static <T> T present(@Nullable T value, String name) throws IOException {
    if (value == null) {
      throw new IOException("it is damaged: it has no " + name);
    }
    return value;
  }
}
