package mercer.store;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import mercer.cluster.TileArchive;
import mercer.linalg.CholeskyFactor;
import mercer.linalg.Strips;
import mercer.linalg.Tile;
import mercer.linalg.Tiling;
import mercer.linalg.Workers;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.util.SerializableConfiguration;

/** A factor on disk: a folder with one file for each tile, so that any executor can take any. */
public final class FactorStore implements TileArchive {
  private static final long serialVersionUID = 1L;

  private interface TileWork {
    void run(Tile tile) throws IOException;
  }

  private final Path folder;
  private final Tiling tiling;
  private final SerializableConfiguration hadoop;

  public FactorStore(Path folder, Tiling tiling, Configuration hadoop) {
    this.folder = folder;
    this.tiling = tiling;
    this.hadoop = new SerializableConfiguration(hadoop);
  }

  public Tiling tiling() {
    return tiling;
  }

  /** Writes the whole factor from this process. */
  public void writeAll(CholeskyFactor factor, Workers workers) throws IOException {
    forEachTile(workers, tile -> writeTo(file(tile), tile, factor.tiles().get(tile)));
  }

  /** Reads the whole factor into this process. */
  public CholeskyFactor readAll(Workers workers) throws IOException {
    Strips[] tiles = new Strips[tiling.triangleTiles()];
    forEachTile(workers, tile -> tiles[tile.index()] = read(tile));
    return CholeskyFactor.holding(tiling, tile -> tiles[tile.index()]);
  }

  @Override
  public List<Tile> contents() throws IOException {
    try {
      Set<String> names =
          Arrays.stream(files().listStatus(folder))
              .map(status -> status.getPath().getName())
              .collect(Collectors.toSet());
      return Tile.triangle(tiling.count()).stream()
          .filter(t -> names.contains(file(t).getName()))
          .toList();
    } catch (FileNotFoundException e) {
      return List.of();
    }
  }

  @Override
  public Strips read(Tile tile) throws IOException {
    return Strips.of(
        MatrixFile.find(
            MatrixFile.read(file(tile), hadoop.value()),
            file(tile).toString(),
            name(tile),
            tiling.size(tile.row()),
            tiling.size(tile.column())));
  }

  @Override
  public void write(Tile tile, Strips values) throws IOException {
    Path attempt = new Path(folder, ".attempt-" + UUID.randomUUID());
    try {
      writeTo(attempt, tile, values);
      if (!files().rename(attempt, file(tile)) && !files().exists(file(tile))) {
        throw new IOException("Cannot rename " + attempt + " to " + file(tile));
      }
    } finally {
      files().delete(attempt, false);
    }
  }

  @Override
  public void delete() throws IOException {
    files().delete(folder, true);
  }

  /** The matrix is named for its tile, so that no file can pass for another. */
  private void writeTo(Path file, Tile tile, Strips values) throws IOException {
    MatrixFile.write(file, hadoop.value(), Map.of(name(tile), values.toMatrix()));
  }

  private FileSystem files() throws IOException {
    return folder.getFileSystem(hadoop.value());
  }

  private Path file(Tile tile) {
    return new Path(folder, name(tile) + ".parquet");
  }

  private static String name(Tile tile) {
    return String.format(Locale.ROOT, "tile-%d-%d", tile.row(), tile.column());
  }

  private void forEachTile(Workers workers, TileWork work) throws IOException {
    try {
      workers.forEach(
          tiling.triangleTiles(),
          index -> {
            try {
              work.run(Tile.at(index));
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
          });
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }
}
