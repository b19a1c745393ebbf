package mercer.approx;

import java.io.Serializable;
import java.util.Arrays;
import java.util.stream.IntStream;
import mercer.data.MeanBasis;
import mercer.data.Observations;
import mercer.linalg.Dense;
import mercer.linalg.Matrix;
import mercer.linalg.Panel;
import mercer.linalg.Scratch;
import mercer.linalg.Vectors;
import mercer.linalg.Workers;

/**
 * What the sparse GP needs of the rows. Each row is whitened before it is summed, since the sums of
 * raw kernel columns square the condition number and then fail to factor.
 *
 * @param gram the lower triangle of Σ z z' / d, where z is a row's features, basis and label, and d
 *     its noise
 * @param logNoise Σ log d
 * @param priorVariance Σ k(x, x) / d
 */
record InducingSums(long rows, Matrix gram, double logNoise, double priorVariance)
    implements Serializable {
  private static final int BATCH_ROWS = 1024;

  /**
   * What the sums are taken with.
   *
   * @param jitter added to each row's noise
   * @param offset taken from each label, so that labels far from zero keep their digits
   */
  record Design(
      InducingPoints points, MeanBasis basis, double noiseVariance, double jitter, double offset)
      implements Serializable {
    InducingSums sum(Observations rows, Workers workers) {
      int batches = (rows.rows() + BATCH_ROWS - 1) / BATCH_ROWS;
      int parts = Math.max(1, Math.min(batches, workers.threads()));
      try (Scratch scratch = new Scratch()) {
        InducingPoints.Features features = points.features(scratch);
        return workers
            .map(
                parts,
                part ->
                    sum(
                        rows,
                        (int) ((long) rows.rows() * part / parts),
                        (int) (rows.rows() * (part + 1L) / parts),
                        features))
            .stream()
            .reduce(InducingSums::plus)
            .orElseThrow();
      }
    }

    private InducingSums sum(
        Observations rows, int from, int to, InducingPoints.Features features) {
      int size = points.size();
      int width = size + basis.size() + 1;
      double logNoise = 0;
      double priorVariance = 0;
      try (Scratch scratch = new Scratch()) {
        Panel gram = scratch.copyOf(new Matrix(width, width));
        Panel buffer = scratch.panel(BATCH_ROWS, width);
        for (int start = from; start < to; start += BATCH_ROWS) {
          Workers.checkCancelled();
          Observations batch =
              rows.select(IntStream.range(start, Math.min(to, start + BATCH_ROWS)).toArray());
          Panel z = buffer.rows(0, batch.rows());
          double[] variances = features.write(batch.inputs(), z.columns(0, size));
          z.columns(size, width - 1).load(basis.at(batch.inputs()));
          z.write(
              0,
              width - 1,
              Arrays.stream(batch.targets().values()).map(y -> y - offset).toArray(),
              0,
              batch.rows());
          double[] noise = Arrays.stream(batch.noise(noiseVariance)).map(d -> d + jitter).toArray();
          for (int row = 0; row < noise.length; row++) {
            logNoise += Math.log(noise[row]);
            priorVariance += variances[row] / noise[row];
          }
          Dense.scaleRows(Arrays.stream(noise).map(d -> 1 / Math.sqrt(d)).toArray(), z);
          Dense.SERIAL.multiplySymmetric(1, z.transpose(), 1, gram);
        }
        return new InducingSums(to - from, gram.toLowerMatrix(), logNoise, priorVariance);
      }
    }
  }

  /** The sum over the rows of the variance that the first points leave, each over its noise. */
  double unexplained(int points) {
    return Math.max(0, priorVariance - Vectors.sum(gram.diagonal(), 0, points));
  }

  InducingSums plus(InducingSums other) {
    return new InducingSums(
        rows + other.rows,
        gram.plus(other.gram),
        logNoise + other.logNoise,
        priorVariance + other.priorVariance);
  }
}
