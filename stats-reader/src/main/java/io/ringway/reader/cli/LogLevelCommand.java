package io.ringway.reader.cli;

import io.ringway.internal.config.LogLevel;
import io.ringway.internal.stats.OwnerRequest;
import io.ringway.reader.output.Console;
import io.ringway.reader.source.Failure;
import io.ringway.reader.source.Found;
import io.ringway.reader.source.PendingRequest;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "log-level",
    description = "Shows a live process's log level, or changes it as its user or root.")
public final class LogLevelCommand implements Callable<Integer> {
  private static final Duration PATIENCE = Duration.ofSeconds(15);
  private static final long LOOK_MILLIS = 20;

  private final Console console;
  @Mixin private ProcessOptions process = new ProcessOptions();

  @Parameters(arity = "0..1", paramLabel = "LEVEL", description = "${COMPLETION-CANDIDATES}.")
  private @Nullable LogLevel wanted;

  public LogLevelCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws Failure, InterruptedException {
    Found found = process.choose();
    try {
      LogLevel level = levelOf(found);
      if (wanted != null) {
        change(found, wanted);
        level = wanted;
      }
      console.out().println(found.title() + " logs at level " + level + ".");
    } catch (IOException e) {
      throw new Failure(found.file().path(), e);
    }
    return ExitCode.OK;
  }

  private static void change(Found found, LogLevel level)
      throws Failure, IOException, InterruptedException {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    try (PendingRequest change = new PendingRequest(found, OwnerRequest::forLogLevel)) {
      change.ask(level.code());
      while (levelOf(found) != level) {
        if (System.nanoTime() - deadline > 0) {
          throw new Failure(
              found.title()
                  + " has not changed its level in "
                  + PATIENCE.toSeconds()
                  + " s: it may be stopped, or this file may be a copy of its segment");
        }
        Thread.sleep(LOOK_MILLIS);
      }
    }
  }

  private static LogLevel levelOf(Found found) throws Failure, IOException {
    if (!found.refresh().live()) {
      throw new Failure(found.title() + " is dead");
    }
    return LogLevel.ofCode(found.file().logLevel())
        .orElseThrow(() -> new Failure(found.title() + " runs another release of Ringway"));
  }
}
