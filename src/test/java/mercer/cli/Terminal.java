package mercer.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import mercer.testing.Frames;
import mercer.testing.Subprocess;

/** Runs commands in the tests' Spark session, on files in one folder. */
record Terminal(Path folder) {
  Terminal {
    Frames.spark();
  }

  /** Undoes what commands set in the shared session. */
  static void restoreTheSession() {
    Frames.spark().conf().unset("spark.sql.caseSensitive");
    Frames.spark().conf().unset("spark.sql.session.timeZone");
  }

  void write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    Files.writeString(folder.resolve(name), text);
  }

  List<String> lines(String name) throws IOException {
    return Files.readAllLines(folder.resolve(name));
  }

  /** Splits at spaces, and puts the folder in place of each @. */
  String[] arguments(String command) {
    return Arrays.stream(command.strip().split(" ", -1))
        .map(word -> word.replace("@", folder + "/"))
        .toArray(String[]::new);
  }

  Subprocess run(String command) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int status = Main.run(new PrintWriter(out), new PrintWriter(err), arguments(command));
    return new Subprocess(status, out.toString(), err.toString());
  }

  /** The result of a command that must succeed. */
  JsonNode json(String command) throws IOException {
    Subprocess result = run(command.strip() + " --json");
    assertThat(result.status()).as(result.err()).isZero();
    return new ObjectMapper().readTree(result.out());
  }

  /** The message of a command that must fail. */
  String error(String command) {
    Subprocess result = run(command);
    assertThat(result.status()).as(result.out()).isNotZero();
    assertThat(result.err()).hasLineCount(1).doesNotContain("Exception");
    return result.err();
  }
}
