package mercer.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Runs the usual commands in one process, so that {@code bin/launch} can archive their classes. */
final class Rehearsal {
  private Rehearsal() {}

  /** The one argument is a folder to work in. */
  public static void main(String[] arguments) throws IOException {
    Path folder = Files.createDirectories(Path.of(arguments[0]));
    Path rows = Files.writeString(folder.resolve("rows.csv"), "x,y\n1,2\n2,3\n3,5\n4,4\n");
    String input = "--input=" + rows;
    String model = "--model=" + folder.resolve("model");
    String output = "--output=" + folder.resolve("scored.csv");
    Main.main(new String[] {"fit", input, model, "--label=y", "--overwrite"});
    Main.main(new String[] {"predict", input, model, output, "--overwrite"});
    Main.main(new String[] {"evaluate", input, model});
  }
}
