package io.ringway.reader.cli;

import io.ringway.internal.stats.Text;
import io.ringway.internal.stats.parser.StatsFolder;
import io.ringway.reader.output.Console;
import io.ringway.reader.source.Failure;
import java.io.IOException;
import java.nio.file.Path;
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
    StatsFolder folder = option.folder();
    try {
      for (Path file : folder.removeDead(0)) {
        console.out().println("removed " + Text.printable(file.toString()));
      }
      return ExitCode.OK;
    } catch (IOException e) {
      throw new Failure(folder.path(), e);
    }
  }
}
