package mercer.store;

import java.io.IOException;
import mercer.data.Schema;
import mercer.exact.NoiseField;
import mercer.kernel.KernelExpression;
import org.jspecify.annotations.Nullable;

/** The saved form of varying noise: an entry of a manifest, and matrices of its bundle. */
final class NoiseStore {

  private static final String PREFIX = "noise-";

  /** The names of its components are keys of the file, and must never change. */
  record Entry(String kernel, int centres, double offset, double scale, double floor) {}

  private NoiseStore() {}

  static @Nullable Entry entry(@Nullable NoiseField field) {
    return field == null
        ? null
        : new Entry(
            field.logarithm().kernel().expression(),
            field.logarithm().training().rows(),
            field.offset(),
            field.margin().scale(),
            field.margin().floor());
  }

  static void put(Bundle bundle, @Nullable NoiseField field) {
    if (field != null) {
      new SavedRows(bundle, PREFIX).put(field.logarithm().training());
      bundle.put(PREFIX + "duals", field.logarithm().duals());
    }
  }

  static @Nullable NoiseField read(@Nullable Entry entry, Bundle bundle, Schema schema)
      throws IOException {
    return entry == null
        ? null
        : NoiseField.of(
            KernelExpression.bind(entry.kernel(), schema),
            new SavedRows(bundle, PREFIX).inputs(schema, entry.centres()),
            bundle.matrix(PREFIX + "duals", entry.centres(), 1),
            entry.offset(),
            new NoiseField.Margin(entry.scale(), entry.floor()));
  }
}
