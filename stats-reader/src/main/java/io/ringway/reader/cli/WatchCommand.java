package io.ringway.reader.cli;

import io.ringway.internal.stats.parser.Snapshot;
import io.ringway.reader.live.Printer;
import io.ringway.reader.live.Sample;
import io.ringway.reader.output.Console;
import io.ringway.reader.output.Format;
import io.ringway.reader.source.Failure;
import io.ringway.reader.source.Found;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "watch", description = "Prints rates per second until the process ends.")
public final class WatchCommand implements Callable<Integer> {
  private static final long LIVENESS_CHECK_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

  private final Console console;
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

  public WatchCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws Failure, InterruptedException {
    Found found = process.choose();
    Printer printer = Printer.of(console, output.format, view.choice(), true);
    // The first reading loads classes between its clock and its counters, so it starts no interval.
    Snapshot earlier = found.read();
    if (output.format == Format.TABLE && console.terminal().isInteractive()) {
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
    return ExitCode.OK;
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
