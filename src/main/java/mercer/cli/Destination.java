package mercer.cli;

import java.io.IOException;
import mercer.store.Locations;
import mercer.store.SavedParams;
import mercer.store.Staging;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.SparkContext;
import org.apache.spark.ml.PipelineModel;
import org.apache.spark.sql.SparkSession;

/** A place to write that has been checked before the work starts. */
record Destination(Path path, SparkContext context) {
  private interface Kind {
    boolean matches(Path existing) throws IOException;
  }

  /** A saved model, which replaces nothing but another one. */
  static Destination forModel(SparkSession spark, String location, boolean overwrite)
      throws IOException {
    if (!Locations.literal(location).equals(location)) {
      throw new IOException(
          "--model "
              + location
              + " has one of []{}*?, so Spark could not load it; choose another path");
    }
    Destination destination = at(spark, location);
    destination.check("--model " + location, overwrite, destination::isModel);
    return destination;
  }

  /** A table, which replaces a file or a folder that Spark wrote. */
  static Destination forTable(SparkSession spark, String location, boolean overwrite)
      throws IOException {
    Destination destination = at(spark, location);
    destination.check("--output " + location, overwrite, destination::isTable);
    return destination;
  }

  void write(Staging.Writer writer) throws IOException {
    Staging.replace(path, context, writer);
  }

  Configuration hadoop() {
    return context.hadoopConfiguration();
  }

  private static Destination at(SparkSession spark, String location) {
    return new Destination(new Path(location), spark.sparkContext());
  }

  private boolean isModel(Path existing) {
    try {
      SavedParams params = SavedParams.read(existing, hadoop());
      return params.isOf(PipelineModel.class)
          || Method.ALL.stream().anyMatch(method -> params.isOf(method.model()));
    } catch (IOException e) {
      return false;
    }
  }

  private boolean isTable(Path existing) throws IOException {
    FileSystem files = Locations.plainFileSystem(existing, hadoop());
    return files.getFileStatus(existing).isFile() || files.exists(new Path(existing, "_SUCCESS"));
  }

  private void check(String option, boolean overwrite, Kind replaceable) throws IOException {
    FileSystem files = Locations.plainFileSystem(path, hadoop());
    Path current = Staging.current(path, hadoop());
    // Listing a file gives that file, so only an empty folder lists nothing.
    if (files.exists(current) && files.listStatus(current).length > 0) {
      if (!replaceable.matches(current)) {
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
  }
}
