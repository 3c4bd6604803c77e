package io.ringway.reader.cli;

import io.ringway.reader.output.Console;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Unmatched;

/** The checks need the agent's jar. This fails, so that no script takes it for a healthy host. */
@Command(name = "doctor", description = "Points to 'ringway doctor', which checks this host.")
public final class DoctorCommand implements Callable<Integer> {
  private final Console console;

  @Unmatched
  @SuppressWarnings("UnusedVariable") // The real doctor's options must not hide the message.
  private List<String> options = new ArrayList<>();

  public DoctorCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() {
    console.warn(
        "to check this host, run 'ringway doctor'; to see why a running process is not accelerated, run 'ringway-stats explain'");
    return ExitCode.USAGE;
  }
}
