package mercer.approx;

import java.io.Serializable;
import java.util.List;
import java.util.function.IntFunction;
import mercer.linalg.Workers;

/** The cells of all levels, wherever they are kept. */
public interface Cells extends Serializable {
  /** One of several pieces of work that read cells. */
  interface Task<T> extends Serializable {
    T run(int index, Workers workers);
  }

  List<Cell.Outline> outlines();

  /** Fetches cells by their place in {@link #outlines}, from any thread that works for this one. */
  IntFunction<Cell> open();

  /**
   * Runs tasks 0 to {@code count - 1} where fetching is cheap, and returns their results in order.
   */
  <T extends Serializable> List<T> run(int count, Task<T> task, Workers workers);

  /** Frees what the garbage collector cannot. Later use is right, but may be slow. */
  default void release() {}

  /** Cells on this heap. */
  record Held(List<Cell> cells) implements Cells {
    @Override
    public List<Cell.Outline> outlines() {
      return cells.stream().map(Cell::outline).toList();
    }

    @Override
    public IntFunction<Cell> open() {
      return cells::get;
    }

    @Override
    public <T extends Serializable> List<T> run(int count, Task<T> task, Workers workers) {
      return workers.map(count, index -> task.run(index, workers));
    }
  }
}
