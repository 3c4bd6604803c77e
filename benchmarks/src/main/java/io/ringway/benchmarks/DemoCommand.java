package io.ringway.benchmarks;

import io.ringway.benchmarks.suite.Demo;
import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "demo",
    description = "Runs the same program with and without Ringway, side by side.")
final class DemoCommand extends Subcommand {
  @Mixin private JvmOptions jvms = new JvmOptions();

  @Option(names = "--out", paramLabel = "<folder>", description = "Where the child JVMs' logs go.")
  private Path logs = JvmOptions.home().resolve("demo");

  @Override
  public Integer call() throws IOException, InterruptedException {
    return Demo.run(jvms.jvms(command()), logs, out(), this::progress) ? 0 : 1;
  }
}
