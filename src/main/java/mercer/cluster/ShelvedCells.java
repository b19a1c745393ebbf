package mercer.cluster;

import java.io.Serializable;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import mercer.approx.Cell;
import mercer.approx.Cells;
import mercer.linalg.Workers;
import org.apache.spark.TaskContext;
import org.jspecify.annotations.Nullable;

/** The cells of an index that is too large to broadcast. */
public final class ShelvedCells implements Cells {
  private static final long serialVersionUID = 1L;

  private record Entry(int slot, Cell.Outline outline) implements Serializable {}

  /** A slot is an empty list if no row fell in its cell. */
  private final Shelf<List<Cell>> shelf;

  private final List<Entry> entries;
  private final transient @Nullable Supervisor supervisor;

  /** Fills the shelf. {@code supervisor} is that of the fit, if one is going on. */
  public ShelvedCells(Shelf<List<Cell>> shelf, @Nullable Supervisor supervisor) {
    this.shelf = shelf;
    this.supervisor = supervisor;
    entries =
        shelf.fill(
            cells ->
                cells.stream()
                    .map(cell -> new Entry(TaskContext.getPartitionId(), cell.outline()))
                    .iterator());
  }

  public Shelf<List<Cell>> shelf() {
    return shelf;
  }

  @Override
  public List<Cell.Outline> outlines() {
    return entries.stream().map(Entry::outline).toList();
  }

  @Override
  public IntFunction<Cell> open() {
    IntFunction<List<Cell>> fetch = shelf.open();
    return cell -> fetch.apply(entries.get(cell).slot()).get(0);
  }

  @Override
  public <T extends Serializable> List<T> run(int count, Task<T> task, Workers workers) {
    Supplier<List<T>> job = () -> Batches.map(shelf.context(), count, task::run);
    return supervisor == null ? job.get() : supervisor.onExecutors(job);
  }

  /** Where on the shelf each cell is. */
  public List<Integer> slots() {
    return entries.stream().map(Entry::slot).toList();
  }

  @Override
  public void release() {
    shelf.release();
  }
}
