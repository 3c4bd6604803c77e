package io.ringway.benchmarks;

import io.ringway.benchmarks.suite.Demo;
import io.ringway.benchmarks.suite.pair.Jvms;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "demo",
    description = "Runs the same program with and without Ringway, side by side.")
final class DemoCommand extends Subcommand {
  @Mixin private JvmOptions jvms = new JvmOptions();

  @Option(
      names = "--out",
      paramLabel = "<folder>",
      description =
          "Where the child JVMs' logs go (default: a temp folder, kept only if the demo fails).")
  private @Nullable Path logs;

  @Override
  public Integer call() throws IOException, InterruptedException {
    Jvms children = jvms.jvms(command());
    // Not beside the jar, where the user of an installed Ringway may not write.
    Path folder = logs != null ? logs : Files.createTempDirectory("ringway-demo-");
    if (!Demo.run(children, folder, out(), this::progress)) {
      progress("The logs are in " + folder);
      return 1;
    }
    if (logs == null) {
      delete(folder);
    }
    return 0;
  }

  private static void delete(Path folder) throws IOException {
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
      for (Path file : files) {
        Files.delete(file);
      }
    }
    Files.delete(folder);
  }
}
