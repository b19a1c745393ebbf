package mercer.store;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.SparkContext;
import org.apache.spark.ml.util.MLWriter;

/** Saves a stage. Unlike Spark's writers, it deletes nothing until the new copy is complete. */
public final class StageWriter extends MLWriter {
  /** Writes what a stage has beyond its params. */
  public interface Contents {
    void write(Path folder, SparkContext context) throws IOException;
  }

  private final MLWriter params;
  private final Contents contents;

  /** {@code params} is Spark's writer of the stage's params. */
  public StageWriter(MLWriter params, Contents contents) {
    this.params = params;
    this.contents = contents;
  }

  /** For a stage that has only params. */
  public StageWriter(MLWriter params) {
    this(params, (folder, context) -> {});
  }

  @Override
  public void save(String path) throws IOException {
    Configuration hadoop = sc().hadoopConfiguration();
    Path target = new Path(path);
    if (!shouldOverwrite()
        && target.getFileSystem(hadoop).exists(Staging.current(target, hadoop))) {
      throw new IOException(
          "Path " + path + " already exists; use write().overwrite().save(path) to replace it");
    }
    // Spark Connect's own copy of a model takes a scheme for the name of a folder, so add none.
    boolean plain = target.toUri().getScheme() == null && target.toUri().getAuthority() == null;
    Staging.replace(
        target,
        sc(),
        staged -> writeTo(staged, plain ? Path.getPathWithoutSchemeAndAuthority(staged) : staged));
  }

  @Override
  public void saveImpl(String path) {
    try {
      writeTo(new Path(path), new Path(path));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void writeTo(Path folder, Path asSparkNamesIt) throws IOException {
    params.session(sparkSession()).save(asSparkNamesIt.toString());
    contents.write(folder, sc());
    Checksums.write(folder, sc().hadoopConfiguration());
  }
}
