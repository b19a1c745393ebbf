package mercer.ml;

import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.IntFunction;
import mercer.cluster.Shelf;
import mercer.data.Indices;
import mercer.data.Inputs;
import mercer.data.Schema;
import mercer.data.Symbol;
import mercer.frame.Predictor;
import mercer.linalg.Matrix;
import mercer.linalg.Vectors;
import mercer.linalg.Workers;
import mercer.store.Bundle;
import mercer.store.GroupTable;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Scores each row with the model of its key, which is the batch's last input. */
final class GroupLookup implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final Logger LOG = LoggerFactory.getLogger(GroupLookup.class);

  /**
   * A smaller group is unpacked again for each batch, which costs less than keeping track of it.
   */
  private static final int KEPT_BYTES = 16 << 10;

  private final Shelf<Map<String, Row>> buckets;
  private final Schema inputs;
  private transient @Nullable Map<String, SoftReference<SingleState>> unpacked;

  GroupLookup(GroupTable table) {
    buckets = table.buckets();
    inputs = table.inputs();
  }

  /** The model of one key. */
  SingleState find(String key) {
    Row group = buckets.open().apply(bucket(key)).get(key);
    return model(key, group).orElseThrow(() -> new IllegalArgumentException(absence(key, group)));
  }

  /** The results of a key without a model are NaN, or if {@code strict} an error. */
  Predictor.Predictions predict(
      Inputs batch, boolean withVariance, boolean strict, Workers workers) {
    List<Symbol> keys = batch.symbols(inputs.size()).values();
    Inputs queries = new Inputs(inputs, batch.columns().subList(0, inputs.size()));
    List<Map.Entry<String, int[]>> groups =
        new ArrayList<>(
            Indices.by(batch.rows(), row -> ((Symbol.Text) keys.get(row)).value()).entrySet());
    groups.sort(Comparator.comparingInt(group -> bucket(group.getKey())));
    double[] means = Vectors.filled(batch.rows(), Double.NaN);
    double[] variances = new double[batch.rows()];
    double[] noise = new double[batch.rows()];
    IntFunction<Map<String, Row>> fetch = buckets.open();
    Map<String, String> absent = new ConcurrentSkipListMap<>();
    workers.forEach(
        groups.size(),
        index -> {
          String key = groups.get(index).getKey();
          int[] rows = groups.get(index).getValue();
          Row group = fetch.apply(bucket(key)).get(key);
          Optional<SingleState> model = model(key, group);
          if (model.isEmpty()) {
            absent.put(key, absence(key, group));
            return;
          }
          int factorRows =
              withVariance && model.get() instanceof FittedState exact
                  ? exact.fitted().fit().rows().rows()
                  : 1;
          Predictor.Predictions own =
              Capacity.withGroupFactor(
                  factorRows,
                  () -> model.get().predict(queries.select(rows), withVariance, workers));
          for (int k = 0; k < rows.length; k++) {
            means[rows[k]] = own.means().get(k, 0);
            variances[rows[k]] = withVariance ? own.latentVariances().get(k, 0) : 0;
            noise[rows[k]] = own.noise().applyAsDouble(k);
          }
        });
    if (!absent.isEmpty()) {
      String first = absent.values().iterator().next();
      if (strict) {
        throw new IllegalArgumentException(
            first + "; set handleInvalid to skip or keep to go on without it");
      }
      LOG.warn("The rows of {} keys in a batch get no prediction. {}", absent.size(), first);
    }
    return new Predictor.Predictions(
        Matrix.ofColumn(means), Matrix.ofColumn(variances), row -> noise[row], Map.of());
  }

  private int bucket(String key) {
    return GroupTable.bucket(key, buckets.size());
  }

  private static String absence(String key, @Nullable Row group) {
    return group == null
        ? "groupCol has the key '" + key + "', which the fit did not see"
        : "groupCol has the key '"
            + key
            + "', whose group could not be fitted ("
            + GroupTable.error(group)
            + ")";
  }

  private Optional<SingleState> model(String key, @Nullable Row group) {
    byte[] bytes = group == null ? null : GroupTable.bundle(group);
    if (bytes == null) {
      return Optional.empty();
    }
    SingleState state = unpacked().getOrDefault(key, new SoftReference<>(null)).get();
    if (state == null) {
      try {
        state = SingleState.unpack(Bundle.of(bytes));
      } catch (IOException e) {
        throw new UncheckedIOException(
            "The model of the group '" + key + "' cannot be read: " + e.getMessage(), e);
      }
      if (bytes.length > KEPT_BYTES) {
        unpacked().put(key, new SoftReference<>(state));
      }
    }
    return Optional.of(state);
  }

  synchronized Map<String, SoftReference<SingleState>> unpacked() {
    if (unpacked == null) {
      unpacked = new ConcurrentHashMap<>();
    }
    return unpacked;
  }
}
