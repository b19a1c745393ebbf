package mercer.store;

import java.io.IOException;
import java.net.URI;
import java.util.UUID;
import mercer.cluster.JobScope;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.SparkContext;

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

  /** Where to read {@code target}: itself, unless a process died between the two renames. */
  public static Path current(Path target, Configuration hadoop) throws IOException {
    FileSystem files = Locations.plainFileSystem(target, hadoop);
    Path qualified = files.makeQualified(target);
    return !files.exists(qualified) && files.exists(backup(qualified))
        ? backup(qualified)
        : qualified;
  }

  /** Creates or replaces {@code destination}. */
  public static void replace(Path destination, SparkContext context, Writer writer)
      throws IOException {
    Configuration hadoop = context.hadoopConfiguration();
    FileSystem files = Locations.plainFileSystem(destination, hadoop);
    FileSystem cached = destination.getFileSystem(hadoop);
    Path target = files.makeQualified(destination);
    Path folder = new Path(target.getParent(), ".mercer-staging-" + UUID.randomUUID());
    Path witness = new Path(folder, "intact");
    if (!files.mkdirs(witness)) {
      throw new IOException("Cannot write in " + target.getParent() + "; check its permissions");
    }
    cached.deleteOnExit(folder);
    try {
      Path staged = new Path(folder, "new");
      JobScope.run(context, () -> writer.write(staged));
      // A JVM that is told to stop deletes the folder while this thread goes on writing to it.
      cached.cancelDeleteOnExit(folder);
      if (!files.exists(witness)) {
        throw new IOException(
            "Writing " + target + " was cut short, as " + folder + " was deleted");
      }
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
