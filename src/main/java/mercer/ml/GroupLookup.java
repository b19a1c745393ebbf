package mercer.ml;

import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import mercer.cluster.Shelf;
import mercer.data.Indices;
import mercer.data.Inputs;
import mercer.data.Observations;
import mercer.data.Schema;
import mercer.data.SoftCache;
import mercer.data.Symbol;
import mercer.frame.Output;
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
  private final SoftCache<String, SingleState> unpacked = new SoftCache<>();

  GroupLookup(GroupTable table) {
    buckets = table.buckets();
    inputs = table.inputs();
  }

  /** The model of one key. */
  SingleState find(String key) {
    Row group = buckets.open().apply(bucket(key)).get(key);
    return model(key, group).orElseThrow(() -> new IllegalArgumentException(absence(key, group)));
  }

  /** The results of a key without a model are NaN, or if the need is strict an error. */
  Predictor.Predictions predict(Observations batch, Need need, Workers workers) {
    List<Symbol> keys = batch.inputs().symbols(inputs.size()).values();
    Observations queries =
        new Observations(
            new Inputs(inputs, batch.inputs().columns().subList(0, inputs.size())),
            batch.targets(),
            batch.knownNoise(),
            batch.weights());
    List<Map.Entry<String, int[]>> groups =
        new ArrayList<>(
            Indices.by(batch.rows(), row -> ((Symbol.Text) keys.get(row)).value()).entrySet());
    groups.sort(Comparator.comparingInt(group -> bucket(group.getKey())));
    IntFunction<Map<String, Row>> fetch = buckets.open();
    Map<String, String> absent = new ConcurrentSkipListMap<>();
    List<Predictor.Predictions> parts =
        workers.map(
            groups.size(),
            index -> {
              String key = groups.get(index).getKey();
              Observations own = queries.select(groups.get(index).getValue());
              Row group = fetch.apply(bucket(key)).get(key);
              Optional<SingleState> model = model(key, group);
              if (model.isEmpty()) {
                absent.put(key, absence(key, group));
                return unknown(own.rows(), need);
              }
              Supplier<Predictor.Predictions> work = () -> model.get().predict(own, need, workers);
              return need.variance() && model.get() instanceof FittedState exact
                  ? Capacity.withGroupFactor(exact.fitted().fit().rows().rows(), work)
                  : work.get();
            });
    if (!absent.isEmpty()) {
      String first = absent.values().iterator().next();
      if (need.strict()) {
        throw new IllegalArgumentException(
            first + "; set handleInvalid to skip or keep to go on without it");
      }
      LOG.warn("The rows of {} keys in a batch get no prediction. {}", absent.size(), first);
    }
    int[] back =
        Indices.inverse(
            groups.stream().flatMapToInt(group -> IntStream.of(group.getValue())).toArray());
    return Predictor.Predictions.join(parts, kind -> Matrix.stack(kind).selectRows(back));
  }

  /** Results of the shape that a model would give. */
  private Predictor.Predictions unknown(int rows, Need need) {
    Map<Output, Matrix> slopes = new EnumMap<>(Output.class);
    if (need.meanSlopes()) {
      slopes.put(Output.GRADIENT, new Matrix(rows, inputs.size()));
    }
    if (need.varianceSlopes()) {
      slopes.put(Output.VARIANCE_GRADIENT, new Matrix(rows, inputs.size()));
    }
    return new Predictor.Predictions(
            Matrix.ofColumn(Vectors.filled(rows, Double.NaN)),
            new Matrix(rows, need.variance() ? 1 : 0),
            0)
        .with(slopes);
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
    return Optional.of(
        bytes.length > KEPT_BYTES
            ? unpacked.get(key, () -> unpack(key, bytes))
            : unpack(key, bytes));
  }

  private static SingleState unpack(String key, byte[] bytes) {
    try {
      return SingleState.unpack(Bundle.of(bytes));
    } catch (IOException e) {
      throw new UncheckedIOException(
          "The model of the group '" + key + "' cannot be read: " + e.getMessage(), e);
    }
  }

  /** Drops the models that were unpacked. */
  void release() {
    unpacked.clear();
  }
}
