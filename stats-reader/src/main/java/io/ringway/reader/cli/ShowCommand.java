package io.ringway.reader.cli;

import io.ringway.reader.live.Printer;
import io.ringway.reader.live.Sample;
import io.ringway.reader.output.Console;
import io.ringway.reader.source.Failure;
import io.ringway.reader.source.Found;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;

@Command(name = "show", description = "Prints a process's totals once.")
public final class ShowCommand implements Callable<Integer> {
  private final Console console;
  @Mixin private ProcessOptions process = new ProcessOptions();
  @Mixin private ViewOptions view = new ViewOptions();
  @Mixin private FormatOption output = new FormatOption();

  public ShowCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws Failure {
    Found found = process.choose();
    Printer.of(console, output.format, view.choice(), false).print(found, new Sample(found.read()));
    return ExitCode.OK;
  }
}
