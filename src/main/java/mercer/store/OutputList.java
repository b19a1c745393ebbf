package mercer.store;

import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/**
 * The manifest of a model of several outputs, whose parts are models in folders of their own. The
 * names of its components are the keys of the file, and must never change.
 *
 * @param parts 1 if the outputs share a kernel
 */
public record OutputList(int formatVersion, String solver, List<String> outputs, int parts) {

  /** What the manifest has in place of a solver. */
  public static final String SOLVER = "outputs";

  public static void write(Path folder, Configuration hadoop, List<String> outputs, int parts)
      throws IOException {
    Manifests.write(
        folder, hadoop, new OutputList(Manifests.FORMAT_VERSION, SOLVER, outputs, parts));
  }

  public static OutputList read(Path folder, Configuration hadoop) throws IOException {
    return Manifests.read(folder, hadoop, OutputList.class);
  }

  public static Path part(Path folder, int index) {
    return new Path(folder, "part-" + index);
  }
}
