package mercer.store;

import java.io.IOException;
import java.net.URI;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.ChecksumFileSystem;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * Writes a file or folder beside its destination and then renames it into place. At every moment
 * either the old or the new one exists whole, under the name that {@link #current} gives.
 */
public final class Staging {
  /** Creates the file or folder {@code path}. Anything else that it leaves beside it is removed. */
  public interface Writer {
    void write(Path path) throws IOException;
  }

  private Staging() {}

  /** A location that Spark's readers will not take for a pattern. */
  public static String literal(String location) {
    return location.replaceAll("[\\[\\]{}*?]", "\\\\$0");
  }

  /**
   * The file system of {@code path}, without the checksum files that Hadoop keeps on local disks.
   */
  public static FileSystem plainFileSystem(Path path, Configuration hadoop) throws IOException {
    FileSystem files = path.getFileSystem(hadoop);
    return files instanceof ChecksumFileSystem checked ? checked.getRawFileSystem() : files;
  }

  /** Where to read {@code target}: itself, unless a process died between the two renames. */
  public static Path current(Path target, Configuration hadoop) throws IOException {
    FileSystem files = plainFileSystem(target, hadoop);
    Path qualified = files.makeQualified(target);
    return !files.exists(qualified) && files.exists(backup(qualified))
        ? backup(qualified)
        : qualified;
  }

  /** Creates or replaces {@code destination}. */
  public static void replace(Path destination, Configuration hadoop, Writer writer)
      throws IOException {
    FileSystem files = plainFileSystem(destination, hadoop);
    FileSystem cached = destination.getFileSystem(hadoop);
    Path target = files.makeQualified(destination);
    Path folder = new Path(target.getParent(), ".mercer-staging-" + UUID.randomUUID());
    if (!files.mkdirs(folder)) {
      throw new IOException("Cannot write in " + target.getParent() + "; check its permissions");
    }
    cached.deleteOnExit(folder);
    try {
      Path staged = new Path(folder, "new");
      writer.write(staged);
      swap(files, staged, target);
    } finally {
      files.delete(folder, true);
      cached.cancelDeleteOnExit(folder);
    }
  }

  private static void swap(FileSystem files, Path staged, Path target) throws IOException {
    Path backup = backup(target);
    boolean replacing = files.exists(target);
    if (replacing) {
      files.delete(backup, true);
      rename(files, target, backup);
    }
    try {
      rename(files, staged, target);
    } catch (IOException e) {
      if (replacing) {
        rename(files, backup, target);
      }
      throw e;
    }
    files.delete(backup, true);
  }

  private static Path backup(Path target) {
    // Path.suffix would take a colon in the name for the end of a scheme.
    URI uri = target.toUri();
    return new Path(uri.getScheme(), uri.getAuthority(), uri.getPath() + ".replaced-by-mercer");
  }

  private static void rename(FileSystem files, Path from, Path to) throws IOException {
    if (!files.rename(from, to)) {
      throw new IOException("Cannot rename " + from + " to " + to);
    }
  }
}
