package mercer.learn;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import mercer.data.Inputs;
import mercer.kernel.Kernel;

/**
 * One stand-in for the likelihood of all rows. Learning passes through a few of rising cost, so
 * that the dearest starts close to its optimum. They depend on the data alone, never on the
 * cluster.
 *
 * @param blockRows the rows in a block, roughly
 */
record Stage(Kind kind, int blockRows) {
  private static final int SAMPLE_ROWS = 250;
  private static final int SMALL_BLOCK_ROWS = 300;
  private static final int LARGE_BLOCK_ROWS = 1000;
  private static final int MAX_SMALL_BLOCKS = 16;

  /** Regions can differ so much that a few of them would favour the wrong kernel. */
  private static final int MAX_LARGE_BLOCKS = 32;

  enum Kind {
    /** One random sample, which sees long distances. */
    SAMPLE,
    /** Small blocks of nearby rows, which see short ones. */
    SMALL_BLOCKS,
    /** Blocks that are worth a task each. */
    LARGE_BLOCKS,
    /** All rows at once. */
    EXACT
  }

  /** The stages for this many rows. Each block must outnumber the mean's coefficients. */
  static List<Stage> plan(int rows, int meanTerms) {
    int least = 3 * meanTerms;
    List<Stage> stages = new ArrayList<>();
    int sample = Math.max(SAMPLE_ROWS, least);
    if (rows > sample * 3 / 2) {
      stages.add(new Stage(Kind.SAMPLE, sample));
    }
    if (least <= SMALL_BLOCK_ROWS && rows > 2 * SMALL_BLOCK_ROWS) {
      stages.add(new Stage(Kind.SMALL_BLOCKS, SMALL_BLOCK_ROWS));
    }
    int large = Math.max(LARGE_BLOCK_ROWS, least);
    stages.add(
        rows > 2 * large ? new Stage(Kind.LARGE_BLOCKS, large) : new Stage(Kind.EXACT, rows));
    return stages;
  }

  /** Blocks three times as large: too dear for gradients, but closer to all rows at once. */
  Stage enlarged() {
    return new Stage(kind, 3 * blockRows);
  }

  /** The rows of each block, for shuffled inputs and the best kernel so far. */
  List<int[]> blocks(Inputs inputs, Kernel kernel) {
    if (kind == Kind.SAMPLE || kind == Kind.EXACT) {
      return List.of(IntStream.range(0, blockRows).toArray());
    }
    // An even count leaves no core idle on most machines.
    int count = Math.max(1, 2 * (int) Math.round(inputs.rows() / (2.0 * blockRows)));
    int most = kind == Kind.SMALL_BLOCKS ? MAX_SMALL_BLOCKS : MAX_LARGE_BLOCKS;
    return Neighbourhoods.of(inputs, kernel, count, Math.min(count, most));
  }
}
