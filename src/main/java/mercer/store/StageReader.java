package mercer.store;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.ml.util.MLReader;

/** Loads a stage that {@link StageWriter} saved. */
public final class StageReader<T> extends MLReader<T> {
  /** Builds the stage from its params and whatever else is in its folder. */
  public interface Contents<T> {
    T read(SavedParams params, Path folder, Configuration hadoop) throws IOException;
  }

  private final Class<T> type;
  private final Contents<T> contents;

  public StageReader(Class<T> type, Contents<T> contents) {
    this.type = type;
    this.contents = contents;
  }

  @Override
  public T load(String path) {
    Configuration hadoop = sc().hadoopConfiguration();
    try {
      Path folder = Staging.current(new Path(path), hadoop);
      if (!Checksums.existIn(folder, hadoop)) {
        // Nothing at all, or a stage of Spark's own, is the likelier mistake.
        params(folder, hadoop);
      }
      return Checksums.guard(
          folder, hadoop, () -> contents.read(params(folder, hadoop), folder, hadoop));
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot load " + path + ": " + e.getMessage(), e);
    }
  }

  private SavedParams params(Path folder, Configuration hadoop) throws IOException {
    SavedParams params = SavedParams.read(folder, hadoop);
    if (!params.isOf(type)) {
      throw new IOException("it holds a " + params.className() + ", not a " + type.getName());
    }
    return params;
  }
}
