package mercer.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** The outcome of a main class run in a JVM of its own, on the tests' class path. */
public record Subprocess(int status, String out, String err) {
  public static Subprocess run(
      Path scratch,
      List<String> options,
      Map<String, String> environment,
      Class<?> main,
      String... arguments)
      throws IOException, InterruptedException {
    return run(scratch, options, environment, process -> {}, main, arguments);
  }

  /** {@code meanwhile} is called once the process has started. */
  public static Subprocess run(
      Path scratch,
      List<String> options,
      Map<String, String> environment,
      Consumer<Process> meanwhile,
      Class<?> main,
      String... arguments)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add("@" + Path.of("bin/jvm.options").toAbsolutePath());
    command.addAll(options);
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    command.addAll(List.of(arguments));
    Path out = Files.createTempFile(scratch, "out", ".txt");
    Path err = Files.createTempFile(scratch, "err", ".txt");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(scratch.toFile())
            .redirectOutput(out.toFile())
            .redirectError(err.toFile());
    builder.environment().putAll(environment);
    Process process = builder.start();
    try {
      meanwhile.accept(process);
      if (!process.waitFor(5, TimeUnit.MINUTES)) {
        throw new AssertionError(main + " did not finish: " + Files.readString(err));
      }
      return new Subprocess(process.exitValue(), Files.readString(out), Files.readString(err));
    } finally {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly();
    }
  }
}
