package mercer.approx;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import mercer.data.Inputs;
import mercer.kernel.Kernel;
import mercer.kernel.PreparedInputs;
import mercer.linalg.Dense;
import mercer.linalg.Matrix;
import mercer.linalg.Panel;
import mercer.linalg.Scratch;
import mercer.linalg.Vectors;
import mercer.linalg.Workers;

/**
 * Chooses inducing points by a pivoted Cholesky factorisation: each is the row whose variance,
 * given those before, is greatest. Picks are made in rounds among a few hundred leading rows, for
 * as long as they are within {@link #SLACK} of the best of all, so that the work is matrix
 * products.
 */
final class Pivots implements AutoCloseable {
  /** A conditional variance below this part of the largest prior one is round-off. */
  private static final double EXHAUSTED = 1e-13;

  private static final double SLACK = 0.7;
  private static final int ROUND_ROWS = 256;

  private final Kernel kernel;
  private final Inputs pool;
  private final PreparedInputs prepared;
  private final Workers workers;
  private final Scratch scratch = new Scratch();

  /** A column for each row of the pool, and a row for each pivot. */
  private final Panel features;

  private final double[] variances;
  private final double largest;
  private final List<Integer> chosen = new ArrayList<>();

  /** For at most {@code most} points among the rows of {@code pool}. */
  Pivots(Kernel kernel, Inputs pool, int most, Workers workers) {
    this.kernel = kernel;
    this.pool = pool;
    this.workers = workers;
    prepared = new PreparedInputs(kernel, pool);
    variances = prepared.diagonal();
    largest = Arrays.stream(variances).max().orElseThrow();
    if (!(largest > 0 && Double.isFinite(largest))) {
      throw new IllegalArgumentException(
          "The kernel "
              + kernel.expression()
              + " overflows or is zero on these rows; rescale the inputs");
    }
    features = scratch.panel(Math.min(pool.rows(), most + ROUND_ROWS), pool.rows());
  }

  /** The first points, or fewer if those already explain every row. */
  InducingPoints first(int count) {
    while (chosen.size() < count
        && Arrays.stream(variances).anyMatch(v -> v > EXHAUSTED * largest)) {
      round();
    }
    int[] rows = chosen.stream().limit(count).mapToInt(row -> row).toArray();
    Matrix upper = columns(rows, rows.length);
    for (int j = 0; j < rows.length; j++) {
      Arrays.fill(upper.values(), j * rows.length + j + 1, (j + 1) * rows.length, 0);
    }
    return new InducingPoints(kernel, pool.select(rows), upper.transposed());
  }

  @Override
  public void close() {
    scratch.close();
  }

  private void round() {
    int done = chosen.size();
    int[] leaders = leaders();
    double least = Math.max(SLACK * variances[leaders[0]], EXHAUSTED * largest);
    try (Scratch work = new Scratch()) {
      Panel covariance = work.panel(leaders.length, leaders.length);
      PreparedInputs few = new PreparedInputs(kernel, pool.select(leaders));
      few.cross(few, PreparedInputs.writingTo(covariance));
      if (done > 0) {
        Panel known = work.copyOf(columns(leaders, done));
        Dense.multiply(-1, known.transpose(), known, 1, covariance);
      }
      Matrix left = covariance.toMatrix();
      int[] picks =
          eliminate(
              left, Arrays.stream(leaders).mapToDouble(row -> variances[row]).toArray(), least);
      extend(Arrays.stream(picks).map(pick -> leaders[pick]).toArray(), left.select(picks), work);
    }
  }

  /**
   * The best row, and the first others that are nearly as good. The pool is in random order, so
   * they are spread out, where the very best would crowd in one corner.
   */
  private int[] leaders() {
    int best = best(variances);
    return IntStream.concat(
            IntStream.of(best),
            IntStream.range(0, variances.length)
                .filter(row -> row != best && variances[row] > SLACK * variances[best]))
        .limit(ROUND_ROWS)
        .toArray();
  }

  /** The margin keeps round-off, and so the choice of units, from deciding a tie. */
  private static int best(double[] variances) {
    int best = 0;
    for (int row = 1; row < variances.length; row++) {
      best = variances[row] > variances[best] + 1e-6 * Math.abs(variances[best]) ? row : best;
    }
    return best;
  }

  /** Returns the greedy picks, and replaces their columns of {@code covariance} by the factor's. */
  private static int[] eliminate(Matrix covariance, double[] left, double least) {
    int order = left.length;
    double[] values = covariance.values();
    List<Integer> picks = new ArrayList<>();
    for (int pick = 0; picks.isEmpty() || left[pick] > least; pick = best(left)) {
      for (int earlier : picks) {
        Vectors.addScaled(
            -covariance.get(pick, earlier), values, earlier * order, values, pick * order, order);
      }
      covariance.set(pick, pick, left[pick]);
      Vectors.scale(1 / Math.sqrt(left[pick]), values, pick * order, (pick + 1) * order);
      for (int row = 0; row < order; row++) {
        left[row] -= covariance.get(row, pick) * covariance.get(row, pick);
      }
      left[pick] = 0;
      picks.add(pick);
    }
    return picks.stream().mapToInt(pick -> pick).toArray();
  }

  /** Adds the features of these rows, whose conditional covariance has this root, to the pool. */
  private void extend(int[] rows, Matrix root, Scratch work) {
    int done = chosen.size();
    Panel added = features.rows(done, done + rows.length);
    Panel cross = work.panel(pool.rows(), rows.length);
    prepared.cross(new PreparedInputs(kernel, pool.select(rows)), PreparedInputs.writingTo(cross));
    added.load(cross.toMatrix().transposed());
    Dense dense = new Dense(workers);
    if (done > 0) {
      dense.multiplyInParts(
          -1, work.copyOf(columns(rows, done)).transpose(), features.rows(0, done), 1, added);
    }
    dense.solve(work.copyOf(root), added);
    Vectors.addScaled(-1, added.squaredNorms(), variances, 0, variances.length);
    for (int k = 0; k < rows.length; k++) {
      added.write(0, rows[k], root.selectRows(new int[] {k}).values(), 0, k + 1);
      variances[rows[k]] = 0;
      chosen.add(rows[k]);
    }
  }

  /** The first features of some rows. */
  private Matrix columns(int[] rows, int count) {
    Matrix columns = new Matrix(count, rows.length);
    for (int j = 0; j < rows.length; j++) {
      features.read(0, rows[j], columns.values(), j * count, count);
    }
    return columns;
  }
}
