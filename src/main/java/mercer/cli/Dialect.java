package mercer.cli;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Serializable;
import java.nio.charset.Charset;
import mercer.store.Locations;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionCodecFactory;

/**
 * What the user says of how a text file was saved.
 *
 * @param delimiter empty to detect it
 * @param headerLine counted from 1, or 0 to look for it
 */
record Dialect(String encoding, String delimiter, int headerLine) implements Serializable {
  /** The text of a file, which may be compressed. */
  BufferedReader open(Path path, Configuration hadoop) throws IOException {
    InputStream raw = Locations.plainFileSystem(path, hadoop).open(path);
    CompressionCodec codec = new CompressionCodecFactory(hadoop).getCodec(path);
    InputStream bytes =
        BOMInputStream.builder()
            .setInputStream(codec == null ? raw : codec.createInputStream(raw))
            .get();
    return new BufferedReader(new InputStreamReader(bytes, Charset.forName(encoding).newDecoder()));
  }

  /** The error for a file whose bytes are in another encoding. */
  IllegalArgumentException undecodable(String file, Exception cause) {
    return new IllegalArgumentException(
        "%s is not %s text; name its encoding, such as --encoding windows-1252 or --encoding UTF-16"
            .formatted(file, encoding),
        cause);
  }
}
