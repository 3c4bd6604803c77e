package io.ringway.reader.cli;

import static java.util.Objects.requireNonNull;

import io.ringway.internal.stats.parser.Snapshot;
import io.ringway.reader.live.HostPrinter;
import io.ringway.reader.live.Printer;
import io.ringway.reader.live.RowChoice.View;
import io.ringway.reader.live.Sample;
import io.ringway.reader.output.Console;
import io.ringway.reader.output.Format;
import io.ringway.reader.source.Failure;
import io.ringway.reader.source.Found;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(
    name = "watch",
    description = {
      "Shows a process's traffic, accelerated share, loss, memory and peers until it ends.",
      "On a terminal, several live processes get a row each. A pipe gets rates per second."
    })
public final class WatchCommand implements Callable<Integer> {
  private static final long LIVENESS_CHECK_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

  private final Console console;
  @Spec private @Nullable CommandSpec spec;
  @Mixin private ProcessOptions process = new ProcessOptions();
  @Mixin private ViewOptions view = new ViewOptions();
  @Mixin private FormatOption output = new FormatOption();

  @Option(
      names = {"-i", "--interval"},
      paramLabel = "SECONDS",
      converter = Converters.Interval.class,
      description = "The time between samples; fractions are allowed. Default: 1.")
  private Duration interval = Duration.ofSeconds(1);

  @Option(
      names = {"-c", "--count"},
      paramLabel = "N",
      converter = Converters.Count.class,
      description = "Stop after this many intervals.")
  private long count = Long.MAX_VALUE;

  @Option(
      names = "--all",
      description =
          "A row for each live process, even while there is one or none. Needs a terminal.")
  private boolean all;

  public WatchCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws Failure, InterruptedException {
    boolean redraws = output.format == Format.TABLE && console.terminal().isInteractive();
    boolean rowsPossible = redraws && view.choice().view() == View.SUMMARY;
    if (all && !rowsPossible) {
      throw new ParameterException(
          requireNonNull(spec).commandLine(),
          "--all draws the summary as a table on a terminal; for a script, use list or serve");
    }
    if (all || (rowsPossible && process.everyLive().found().size() > 1)) {
      watchEvery();
    } else {
      watch(process.choose(), redraws);
    }
    return ExitCode.OK;
  }

  /** Goes on when the last process ends, since a service that restarts will be back. */
  private void watchEvery() throws Failure, InterruptedException {
    HostPrinter printer = new HostPrinter(console);
    printer.print(process.everyLive());
    for (long printed = 0; printed < count && !console.out().checkError(); printed++) {
      TimeUnit.NANOSECONDS.sleep(interval.toNanos());
      printer.print(process.everyLive());
    }
  }

  private void watch(Found found, boolean redraws) throws Failure, InterruptedException {
    Printer printer = Printer.of(console, output.format, view.choice(), true);
    // The first reading loads classes between its clock and its counters, so it starts no interval.
    Snapshot earlier = found.read();
    if (redraws) {
      printer.print(found, new Sample(earlier));
    }
    earlier = found.read();
    // checkError flushes, and is true once the other end of a pipe has gone.
    for (long printed = 0; printed < count && !console.out().checkError(); printed++) {
      found = waitWhileLive(found, earlier.nanoTime() + interval.toNanos());
      if (!found.live()) {
        console.warn(
            found.title()
                + " has ended"
                + (found.process().exited()
                    ? ""
                    : " without closing its segment; show --pid reads its last counts"));
        break;
      }
      Snapshot now = found.read();
      printer.print(found, new Sample(earlier, now));
      earlier = now;
    }
  }

  private static Found waitWhileLive(Found found, long deadlineNanos)
      throws Failure, InterruptedException {
    do {
      TimeUnit.NANOSECONDS.sleep(Math.min(deadlineNanos - System.nanoTime(), LIVENESS_CHECK_NANOS));
      found = found.refresh();
    } while (found.live() && deadlineNanos - System.nanoTime() > 0);
    return found;
  }
}
