package mercer.store;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.ChecksumFileSystem;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Makes Spark and Hadoop take a path for just the file that it names. */
public final class Locations {
  private Locations() {}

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
}
