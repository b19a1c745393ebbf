package mercer.kernel;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import mercer.data.Hashes;
import mercer.data.Inputs;
import mercer.linalg.Dense;
import mercer.linalg.Matrix;
import mercer.linalg.Panel;
import mercer.linalg.Scratch;
import mercer.linalg.Tiling;
import mercer.linalg.Workers;

/**
 * Functions drawn from a kernel's prior, which can be evaluated anywhere. Each is a sum of random
 * features with normal weights, and depends only on the kernel, the seed and its own number.
 */
public record RandomFeatures(Kernel kernel, long seed, int draws) implements Serializable {
  private static final int FEATURES = 2048;

  /** This many draws share features. Across groups, the error of a set of features averages out. */
  private static final int GROUP = 64;

  private static final int STRIP_ROWS = 4096;
  private static final int FEATURES_AT_ONCE = 128;

  /** A row for each row of the batch, and a column for each draw. */
  public Matrix at(Inputs batch, Workers workers) {
    Matrix values = new Matrix(batch.rows(), draws);
    Tiling strips = Tiling.even(batch.rows(), STRIP_ROWS);
    Tiling groups = Tiling.fixed(draws, GROUP);
    workers.forEach(
        strips.count() * groups.count(),
        task -> {
          int strip = task / groups.count();
          int group = task % groups.count();
          Inputs rows = batch.slice(strips.start(strip), strips.end(strip));
          Matrix part = group(kernel.prepare(rows), rows.rows(), group, groups.size(group));
          for (int draw = 0; draw < part.columns(); draw++) {
            int at = (groups.start(group) + draw) * values.rows() + strips.start(strip);
            System.arraycopy(part.values(), draw * part.rows(), values.values(), at, part.rows());
          }
        });
    return values;
  }

  /** Whether a kernel that can read this row has random features. */
  public static boolean exist(Kernel kernel, Inputs row) {
    try {
      kernel.prepare(row).feature(new Random(0), false);
      return true;
    } catch (NoFeatures e) {
      return false;
    }
  }

  private Matrix group(Kernel.Rows rows, int count, int group, int size) {
    List<Random> weightSources =
        IntStream.range(0, size)
            .mapToObj(draw -> new Random(Hashes.of(seed, group, draw, 0)))
            .toList();
    try (Scratch scratch = new Scratch()) {
      Panel sums = scratch.panel(count, size);
      Panel features = scratch.panel(count, FEATURES_AT_ONCE);
      Panel weights = scratch.panel(FEATURES_AT_ONCE, size);
      Matrix normals = new Matrix(FEATURES_AT_ONCE, size);
      for (int first = 0; first < FEATURES; first += FEATURES_AT_ONCE) {
        Workers.checkCancelled();
        for (int k = 0; k < FEATURES_AT_ONCE; k++) {
          features.write(
              0, k, rows.feature(new Random(Hashes.of(seed, group, first + k)), false), 0, count);
        }
        Arrays.setAll(
            normals.values(), i -> weightSources.get(i / FEATURES_AT_ONCE).nextGaussian());
        Dense.multiply(
            1 / Math.sqrt(FEATURES), features, weights.load(normals), first == 0 ? 0 : 1, sums);
      }
      return sums.toMatrix();
    }
  }
}
