package mercer.exact;

import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import mercer.data.Inputs;
import mercer.data.Observations;
import mercer.linalg.Tiling;
import mercer.linalg.Workers;
import org.jspecify.annotations.Nullable;

/** A Gaussian process given its training rows, exactly or approximately. */
public interface Conditioned {

  /**
   * The posterior about some queries, as functions of x.
   *
   * @param queries their places in the batch
   * @param covariances output j is the posterior covariance of x and query j, less their kernel
   */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  record Expansion(int[] queries, Posterior mean, @Nullable Posterior covariances) {}

  /** Scores a batch of any size. The variances may be left out unless they are asked for. */
  Posterior.Scores score(Inputs queries, boolean withVariance, Workers workers);

  /**
   * Scores training rows, each without itself. The mean is NaN where the others do not determine
   * it.
   */
  Posterior.Scores leftOut(Observations rows, Workers workers);

  /** Hands over expansions that have each query once, from any of the workers' threads. */
  void expand(
      Inputs queries, boolean withCovariances, Workers workers, Consumer<Expansion> visitor);

  /** {@link #expand} for a posterior that is the same for all queries. */
  static void inChunks(
      Inputs queries,
      Workers workers,
      Posterior mean,
      Function<Inputs, @Nullable Posterior> covariances,
      Consumer<Expansion> visitor) {
    Tiling chunks =
        Tiling.even(queries.rows(), Math.min(256, (queries.rows() - 1) / workers.threads() + 1));
    workers.forEach(
        chunks.count(),
        chunk ->
            visitor.accept(
                new Expansion(
                    IntStream.range(chunks.start(chunk), chunks.end(chunk)).toArray(),
                    mean,
                    covariances.apply(queries.slice(chunks.start(chunk), chunks.end(chunk))))));
  }
}
