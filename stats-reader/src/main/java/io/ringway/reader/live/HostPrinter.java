package io.ringway.reader.live;

import io.ringway.internal.stats.parser.Snapshot;
import io.ringway.internal.stats.unseen.Survey;
import io.ringway.reader.output.Console;
import io.ringway.reader.output.Terminal;
import io.ringway.reader.source.Contents;
import io.ringway.reader.source.Failure;
import io.ringway.reader.source.Found;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Redraws a {@link HostScreen} of processes that come and go. */
public final class HostPrinter {
  private record Reading(Snapshot snapshot, UnseenTraffic unseen) {}

  private final Console console;

  /** By file, whose name has the start time in it. A pid may be reused, or be in two containers. */
  private Map<Path, Reading> earlier = Map.of();

  public HostPrinter(Console console) {
    this.console = console;
  }

  /** A process has rates from the second time that it is among the contents. */
  public void print(Contents live) {
    List<Failure> failures = new ArrayList<>(live.failures());
    failures.addAll(live.skipped());
    List<Activity> activities = new ArrayList<>();
    Map<Path, Reading> readings = new HashMap<>();
    for (Found process : live.found()) {
      try {
        Activity activity = read(process);
        activities.add(activity);
        readings.put(
            process.file().path(), new Reading(activity.sample().snapshot(), activity.unseen()));
      } catch (Failure damaged) {
        failures.add(damaged);
      }
    }
    earlier = readings;
    Terminal terminal = console.terminal();
    Terminal.Size size = terminal.size();
    console
        .out()
        .print(Terminal.frame(HostScreen.lines(activities, failures, terminal, size), size));
  }

  private Activity read(Found process) throws Failure {
    if (earlier.isEmpty()) {
      process.read(); // The first reading loads classes between its clock and its counters.
    }
    Snapshot snapshot = process.read();
    Survey survey = process.survey();
    long now = System.nanoTime();
    Reading before = earlier.get(process.file().path());
    return before == null
        ? new Activity(process, new Sample(snapshot), UnseenTraffic.first(survey, now))
        : new Activity(
            process, new Sample(before.snapshot(), snapshot), before.unseen().next(survey, now));
  }
}
