package mercer.exact;

import java.util.Objects;
import java.util.function.Consumer;
import mercer.data.Inputs;
import mercer.data.Observations;
import mercer.linalg.Workers;
import org.jspecify.annotations.Nullable;

/**
 * The exact posterior, with as much as the work at hand needs.
 *
 * @param whitening for variances
 * @param table for rows that are left out
 * @param strict whether one that is not in the table is an error
 */
public record ExactProcess(
    Posterior posterior, @Nullable Whitening whitening, @Nullable LeftOut table, boolean strict)
    implements Conditioned {

  @Override
  public Posterior.Scores score(Inputs queries, boolean withVariance, Workers workers) {
    return posterior.score(
        queries, withVariance ? Objects.requireNonNull(whitening) : null, workers);
  }

  @Override
  public Posterior.Scores leftOut(Observations rows, Workers workers) {
    return Objects.requireNonNull(table).of(rows, strict);
  }

  @Override
  public void expand(
      Inputs queries, boolean withCovariances, Workers workers, Consumer<Expansion> visitor) {
    Conditioned.inChunks(
        queries,
        workers,
        posterior,
        chunk ->
            withCovariances
                ? Objects.requireNonNull(whitening).covariances(posterior, chunk)
                : null,
        visitor);
  }
}
