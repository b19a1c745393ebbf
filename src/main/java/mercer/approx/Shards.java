package mercer.approx;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;
import mercer.data.Observations;
import mercer.linalg.Workers;

/** All training rows, in parts that may lie on other machines. */
public interface Shards {
  /** Work on one part, which may be empty. */
  interface Work<T> extends Serializable {
    T on(Ranked part, Workers workers);
  }

  /** Adds two results. */
  interface Merge<T> extends BinaryOperator<T>, Serializable {}

  Census census();

  /** The rows whose rank is below {@code share}, in any order. */
  Ranked sample(double share);

  <T extends Serializable> T sum(Work<T> work, Merge<T> merge);

  /** Deals the rows into cells. */
  Cells cut(Cuts cuts);

  /** Rows that are all in this process. */
  static Shards of(Observations rows, long seed, Workers workers) {
    Census census = Census.of(rows);
    return new Held(census, census.rank(rows, seed), workers);
  }

  /** One part. */
  record Held(Census census, Ranked rows, Workers workers) implements Shards {
    @Override
    public Ranked sample(double share) {
      return rows.below(share);
    }

    @Override
    public <T extends Serializable> T sum(Work<T> work, Merge<T> merge) {
      return work.on(rows, workers);
    }

    @Override
    public Cells cut(Cuts cuts) {
      List<Cell> cells = new ArrayList<>();
      cuts.deal(rows).forEach((cell, members) -> cells.add(cuts.cell(cell, members)));
      return new Cells.Held(cells);
    }
  }
}
