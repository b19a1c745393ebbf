package mercer.cli;

import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** The records of one text file, as cells of text. */
interface Records extends Closeable {
  interface Opener extends Serializable {
    Records open(Path path, Configuration hadoop) throws IOException;
  }

  /** The column names, exactly as they are written. */
  List<String> titles();

  /** The next record that is not blank, or null at the end. */
  String @Nullable [] next();

  /** The file and line of the record that was read last. */
  String place();

  /** The error for the record that was read last. */
  default IllegalArgumentException mistake(String problem) {
    return new IllegalArgumentException(place() + ": " + problem);
  }
}
