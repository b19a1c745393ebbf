package mercer.store;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * The list of a saved folder's files, which shows that they are whole and belong together. Hadoop's
 * own checksums are hidden files, which many ways of copying lose and object stores do not have.
 */
public final class Checksums {
  private static final String FILE = "checksums.json";

  /** What Spark starts the names of a folder's files with, and reads every one of. */
  private static final String PART = "part-";

  /** Reads a folder that has been checked. */
  public interface Reader<T> {
    T read() throws IOException;
  }

  /** The names of these records' components are the keys of the file, and must never change. */
  private record Listing(int formatVersion, Map<String, Entry> files) {}

  private record Entry(long bytes, @Nullable String crc32c) {}

  private Checksums() {}

  public static boolean existIn(Path folder, Configuration hadoop) throws IOException {
    return folder.getFileSystem(hadoop).exists(new Path(folder, FILE));
  }

  /** Lists what {@code folder} now holds. */
  public static void write(Path folder, Configuration hadoop) throws IOException {
    FileSystem files = Locations.plainFileSystem(folder, hadoop);
    Map<String, Entry> entries = new TreeMap<>();
    for (Map.Entry<String, FileStatus> file : contents(files, folder).entrySet()) {
      entries.put(file.getKey(), entry(files, file.getValue()));
    }
    Json.write(new Path(folder, FILE), hadoop, new Listing(Manifests.FORMAT_VERSION, entries));
  }

  /**
   * The result of {@code reader}, if the folder is as it was listed and is not replaced meanwhile.
   */
  public static <T> T guard(Path folder, Configuration hadoop, Reader<T> reader)
      throws IOException {
    Listing listing = listing(folder, hadoop);
    FileSystem files = Locations.plainFileSystem(folder, hadoop);
    Map<String, FileStatus> found = contents(files, folder);
    for (Map.Entry<String, Entry> listed : listing.files().entrySet()) {
      FileStatus file = found.remove(listed.getKey());
      if (file == null) {
        throw new IOException(listed.getKey() + " is missing from " + folder);
      }
      if (!entry(files, file).equals(listed.getValue())) {
        if (file.getPath().getName().equals(Manifests.FILE)) {
          // A later format is the better explanation.
          Manifests.read(file.getPath().getParent(), hadoop, JsonNode.class);
        }
        throw new IOException(file.getPath() + " is damaged: it does not match " + FILE);
      }
    }
    for (FileStatus extra : found.values()) {
      if (extra.getPath().getName().startsWith(PART)) {
        throw new IOException(
            extra.getPath() + " is not of this model; was one model copied over another?");
      }
    }
    T result = reader.read();
    if (!listing(folder, hadoop).equals(listing)) {
      throw new IOException(folder + " was replaced while it was being read; load it again");
    }
    return result;
  }

  private static Listing listing(Path folder, Configuration hadoop) throws IOException {
    Path file = new Path(folder, FILE);
    if (!existIn(folder, hadoop)) {
      throw new IOException(FILE + " is missing from " + folder);
    }
    Listing listing = Manifests.readVersioned(file, hadoop, Listing.class);
    if (listing.files() == null || listing.files().isEmpty()) {
      throw new IOException(file + " is damaged: it lists no files");
    }
    return listing;
  }

  /**
   * The files by their relative paths. A factor is left out, since it is read later or never and
   * can be computed again.
   */
  private static SortedMap<String, FileStatus> contents(FileSystem files, Path folder)
      throws IOException {
    SortedMap<String, FileStatus> found = new TreeMap<>();
    for (FileStatus child : files.listStatus(folder)) {
      String name = child.getPath().getName();
      if (name.matches("[._].*|factor-.*") || name.equals(FILE)) {
        continue;
      }
      if (child.isDirectory()) {
        contents(files, child.getPath())
            .forEach((path, file) -> found.put(name + "/" + path, file));
      } else {
        found.put(name, child);
      }
    }
    return found;
  }

  /** A table is too large for the driver to read. Its names are unique, and its pages checked. */
  private static Entry entry(FileSystem files, FileStatus file) throws IOException {
    String name = file.getPath().getName();
    if (name.startsWith(PART) && name.endsWith(".parquet")) {
      return new Entry(file.getLen(), null);
    }
    CRC32C crc = new CRC32C();
    try (InputStream in = new CheckedInputStream(files.open(file.getPath()), crc)) {
      return new Entry(
          in.transferTo(OutputStream.nullOutputStream()), "%08x".formatted(crc.getValue()));
    }
  }
}
