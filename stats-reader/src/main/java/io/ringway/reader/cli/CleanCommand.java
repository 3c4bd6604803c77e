package io.ringway.reader.cli;

import io.ringway.internal.stats.Text;
import io.ringway.reader.output.Console;
import io.ringway.reader.source.Contents;
import io.ringway.reader.source.Failure;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;

@Command(name = "clean", description = "Removes the segments of dead processes.")
public final class CleanCommand implements Callable<Integer> {
  private final Console console;
  @Mixin private FolderOption option = new FolderOption();

  public CleanCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws Failure {
    Contents left =
        option
            .folders()
            .clean(file -> console.out().println("removed " + Text.printable(file.toString())));
    left.failures().forEach(failure -> console.warn(String.valueOf(failure.getMessage())));
    FolderOption.skipped(left).ifPresent(console::warn);
    return left.failures().isEmpty() ? ExitCode.OK : ExitCode.SOFTWARE;
  }
}
