package mercer.approx;

import mercer.data.InputType;
import mercer.data.Observations;
import mercer.data.Schema;
import mercer.exact.Evidence;
import mercer.kernel.Kernel;
import mercer.learn.Backend;
import mercer.learn.Candidates;
import mercer.learn.Learner;
import org.jspecify.annotations.Nullable;

/**
 * Learns from every distance in the data, by a {@link Vecchia} likelihood. Blocks of nearby rows
 * alone favour a kernel that forgets the data within a block's width, and so fails across gaps.
 */
public final class ScaleLearner {
  /** Up to this many rows the exact likelihood is cheap. */
  static final int EXACT_ROWS = 2000;

  /** The first stages of learning need no more. */
  private static final int FIRST_STAGE_ROWS = 20_000;

  /** With this many rows along each axis, the data can show structure at two scales. */
  private static final double ROWS_ACROSS = 25;

  private final Shards shards;
  private final Ranked sample;
  private final Learner.Settings settings;
  private final long cellBytes;
  private final Backend backend;
  private @Nullable Index index;

  /** {@code sample} is in the order of its ranks. Cells will be of about {@code cellBytes}. */
  ScaleLearner(
      Shards shards, Ranked sample, Learner.Settings settings, long cellBytes, Backend backend) {
    this.shards = shards;
    this.sample = sample;
    this.settings = settings;
    this.cellBytes = cellBytes;
    this.backend = backend;
  }

  /**
   * Learns for an exact fit of shuffled rows: at every distance if they span many, and else on
   * blocks.
   */
  public static Learner.Learned learn(
      Observations rows, String kernel, Learner.Settings settings, long seed, Backend backend) {
    Schema schema = rows.inputs().schema();
    if (settings.maxIter() == 0
        || !spansScales(rows.rows(), schema)
        || Metric.of(Candidates.plain(kernel, rows.inputs(), "rbf"), schema).isEmpty()) {
      return new Learner(rows, Evidence::new, settings, backend).learn(Candidates.of(kernel, rows));
    }
    Shards shards = Shards.of(rows, seed, backend.workers());
    return new ScaleLearner(shards, shards.sample(1).sorted(), settings, Long.MAX_VALUE, backend)
        .learn(kernel);
  }

  Learner.Learned learn(String kernel) {
    Schema schema = sample.rows().inputs().schema();
    Candidates candidates =
        Candidates.of(kernel, sample.rows(), spansScales(shards.census().rows(), schema));
    Learner learner =
        new Learner(sample.first(FIRST_STAGE_ROWS).rows(), Evidence::new, settings, backend);
    return Metric.of(candidates.kernels().get(0), schema).isEmpty()
        ? learner.learn(candidates)
        : learner.learn(
            candidates,
            (leader, many) ->
                new Vecchia(index(leader), sample, settings.mean(), many, backend.workers())
                    .terms());
  }

  /** The index of all rows, which is built once, by this kernel's lengths. */
  Index index(Kernel kernel) {
    Schema schema = sample.rows().inputs().schema();
    if (index == null) {
      Census census = shards.census();
      backend.report("indexing " + census.rows() + " rows");
      Metric metric = Metric.of(kernel, schema).orElseThrow();
      index =
          new Index(
              metric,
              shards.cut(new Cuts(metric, sample, census.rows(), census.rowsIn(cellBytes))));
    }
    return index.scaledBy(kernel, schema);
  }

  /** Frees the index. */
  void release() {
    if (index != null) {
      index.cells().release();
    }
  }

  private static boolean spansScales(long rows, Schema schema) {
    int axes = schema.where(InputType::isQuantity).size();
    return rows > EXACT_ROWS && axes > 0 && rows >= Math.pow(ROWS_ACROSS, axes);
  }
}
