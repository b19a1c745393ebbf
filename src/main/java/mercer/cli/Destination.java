package mercer.cli;

import java.io.IOException;
import mercer.store.Staging;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;

/** A place to write that has been checked before the work starts. */
record Destination(Path path, Configuration hadoop) {
  /** A saved model, which replaces nothing but another one. */
  static Destination forModel(SparkSession spark, String location, boolean overwrite)
      throws IOException {
    return check(spark, "--model " + location, location, overwrite, "metadata", false);
  }

  /** A table, which replaces a file or a folder that Spark wrote. */
  static Destination forTable(SparkSession spark, String location, boolean overwrite)
      throws IOException {
    return check(spark, "--output " + location, location, overwrite, "_SUCCESS", true);
  }

  void write(Staging.Writer writer) throws IOException {
    Staging.replace(path, hadoop, writer);
  }

  private static Destination check(
      SparkSession spark,
      String option,
      String location,
      boolean overwrite,
      String marker,
      boolean replacesFile)
      throws IOException {
    Configuration hadoop = spark.sparkContext().hadoopConfiguration();
    Path path = new Path(location);
    FileSystem files = Staging.plainFileSystem(path, hadoop);
    Path current = Staging.current(path, hadoop);
    if (files.exists(current)) {
      boolean isFolder = files.getFileStatus(current).isDirectory();
      if (isFolder && files.listStatus(current).length == 0) {
        return new Destination(path, hadoop);
      }
      if (isFolder ? !files.exists(new Path(current, marker)) : !replacesFile) {
        throw new IOException(
            option + " holds something else, which will not be replaced; choose another path");
      }
      if (!overwrite) {
        throw new IOException(option + " already exists; add --overwrite to replace it");
      }
    }
    for (Path above = current.getParent(); above != null; above = above.getParent()) {
      if (files.exists(above) && !files.getFileStatus(above).isDirectory()) {
        throw new IOException(
            option + " cannot be created, since " + above.getName() + " is a file");
      }
    }
    return new Destination(path, hadoop);
  }
}
