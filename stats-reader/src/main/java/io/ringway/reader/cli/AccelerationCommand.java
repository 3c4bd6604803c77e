package io.ringway.reader.cli;

import io.ringway.internal.stats.OwnerRequest;
import io.ringway.internal.stats.Text;
import io.ringway.internal.stats.parser.Snapshot;
import io.ringway.reader.output.Console;
import io.ringway.reader.source.Contents;
import io.ringway.reader.source.Failure;
import io.ringway.reader.source.Found;
import io.ringway.reader.source.PendingRequest;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "acceleration",
    description =
        "Shows whether a live process is accelerated, or switches it off or on as its user or root.")
public final class AccelerationCommand implements Callable<Integer> {
  private static final Duration PATIENCE = Duration.ofSeconds(5);
  private static final long LOOK_MILLIS = 20;

  enum State {
    ON(OwnerRequest.ACCELERATION_ON),
    OFF(OwnerRequest.ACCELERATION_OFF);

    private final int code;

    State(int code) {
      this.code = code;
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  private record Asked(Found process, PendingRequest request) {}

  private final Console console;
  private final List<Asked> waiting = new ArrayList<>();
  private boolean failed;

  @Spec private @Nullable CommandSpec spec;
  @Mixin private ProcessOptions process = new ProcessOptions();

  @Option(
      names = "--all",
      description = "Every live process, or all that --name and --container describe.")
  private boolean all;

  @Parameters(
      arity = "0..1",
      paramLabel = "STATE",
      description = "off returns all traffic to the kernel, and on brings it back.")
  private @Nullable State wanted;

  public AccelerationCommand(Console console) {
    this.console = console;
  }

  /** All are asked before any is waited for, so that a stopped process delays no other. */
  @Override
  public Integer call() throws Failure, InterruptedException {
    try {
      for (Found found : choose()) {
        begin(found);
      }
      if (wanted != null) {
        awaitAnswers(wanted);
      }
    } finally {
      waiting.forEach(this::withdraw);
    }
    return failed ? ExitCode.SOFTWARE : ExitCode.OK;
  }

  private List<Found> choose() throws Failure {
    if (all && process.namesOne()) {
      throw new ParameterException(
          Objects.requireNonNull(spec).commandLine(), "--all cannot go with --pid or --file");
    }
    if (all) {
      return chooseAll();
    }
    // Looking changes nothing, so it needs no choice.
    List<Found> live = wanted == null ? process.everyLive().found() : List.of();
    return live.size() > 1
        ? live
        : List.of(process.choose(process.namesOne() ? "" : ", or all with --all"));
  }

  /** Success must mean that every process in the folders was switched. */
  private List<Found> chooseAll() throws Failure {
    Contents contents = process.chooseAll();
    contents.failures().forEach(this::fail);
    Optional<String> skipped = FolderOption.skipped(contents);
    if (skipped.isPresent() && wanted != null) {
      fail(
          new Failure(
              skipped.get()
                  + "; no process there was switched, and other users' folders take sudo"));
    } else {
      skipped.ifPresent(console::warn);
    }
    process.otherUsers().ifPresent(console::warn);
    return contents.found();
  }

  private void begin(Found found) {
    try {
      State state = stateOf(found);
      if (wanted == null) {
        show(found, state);
        return;
      }
      // Also if it is in that state, so that a lack of rights shows whatever the state.
      PendingRequest request = new PendingRequest(found, OwnerRequest::forAcceleration);
      Asked asked = new Asked(found, request);
      try {
        request.ask(wanted.code);
        waiting.add(asked);
      } catch (IOException e) {
        withdraw(asked);
        throw e;
      }
    } catch (IOException e) {
      fail(new Failure(found.title() + " was not switched: " + Text.cause(e)));
    } catch (Failure failure) {
      fail(failure);
    }
  }

  private void awaitAnswers(State state) throws InterruptedException {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (!waiting.isEmpty()) {
      boolean overdue = System.nanoTime() - deadline > 0;
      for (Asked asked : List.copyOf(waiting)) {
        if (isSettled(asked.process, state, overdue)) {
          waiting.remove(asked);
          withdraw(asked);
        }
      }
      if (!waiting.isEmpty()) {
        Thread.sleep(LOOK_MILLIS);
      }
    }
  }

  /** Returns whether the outcome is known, and has been told. */
  private boolean isSettled(Found found, State state, boolean overdue) {
    try {
      if (stateOf(found) == state) {
        show(found, state);
        return true;
      }
      if (overdue) {
        throw new Failure(
            found.title()
                + " has not answered in "
                + PATIENCE.toSeconds()
                + " s, and the request is withdrawn: it may be stopped, or this file may be a copy of its segment");
      }
      return false;
    } catch (Failure failure) {
      fail(failure);
      return true;
    }
  }

  private static State stateOf(Found found) throws Failure {
    if (!found.refresh().live()) {
      throw new Failure(found.title() + " is dead");
    }
    Snapshot snapshot = found.read();
    if (!snapshot.hasSwitch()) {
      throw new Failure(
          found.title()
              + " runs an older Ringway, which has no switch: restart it with ringway.upgrade=off");
    }
    return snapshot.isSwitchedOff() ? State.OFF : State.ON;
  }

  private void withdraw(Asked asked) {
    try {
      asked.request.close();
    } catch (IOException e) {
      fail(new Failure(asked.process.file().path(), e));
    }
  }

  private void show(Found found, State state) {
    console.out().println(found.title() + " has acceleration " + state + ".");
    console.out().flush();
  }

  private void fail(Failure failure) {
    failed = true;
    console.warn(String.valueOf(failure.getMessage()));
  }
}
