package mercer.store;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import mercer.linalg.CholeskyFactor;
import mercer.linalg.Matrix;
import mercer.linalg.Tiling;
import mercer.linalg.Workers;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** A factor on disk: a folder with one file for each row of tiles. */
public record FactorStore(Path folder, Tiling tiling, Configuration hadoop) {
  private interface RowWork {
    void run(int row) throws IOException;
  }

  void write(CholeskyFactor factor, Workers workers) throws IOException {
    forEachRow(
        workers,
        row -> {
          Map<String, Matrix> tiles = new LinkedHashMap<>();
          for (int column = 0; column <= row; column++) {
            tiles.put(Integer.toString(column), factor.tile(row, column));
          }
          MatrixFile.write(file(row), hadoop, tiles);
        });
  }

  /** Reads the whole factor. */
  public CholeskyFactor read(Workers workers) throws IOException {
    Matrix[][] tiles = new Matrix[tiling.count()][tiling.count()];
    forEachRow(
        workers,
        row -> {
          MatrixFile file = MatrixFile.read(file(row), hadoop);
          for (int column = 0; column <= row; column++) {
            tiles[row][column] =
                file.get(Integer.toString(column), tiling.size(row), tiling.size(column));
          }
        });
    return new CholeskyFactor(tiling, (row, column) -> tiles[row][column]);
  }

  private Path file(int row) {
    return new Path(folder, String.format(Locale.ROOT, "row-%05d.parquet", row));
  }

  private void forEachRow(Workers workers, RowWork work) throws IOException {
    try {
      workers.forEach(
          tiling.count(),
          index -> {
            try {
              work.run(tiling.count() - 1 - index); // The longest rows first.
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
          });
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }
}
