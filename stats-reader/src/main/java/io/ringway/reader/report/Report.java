package io.ringway.reader.report;

import static java.util.stream.Collectors.joining;

import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.Sum;
import io.ringway.internal.stats.Text;
import io.ringway.internal.stats.parser.Snapshot;
import io.ringway.internal.stats.parser.Snapshot.ReasonTally;
import io.ringway.internal.stats.report.ExitReport;
import io.ringway.internal.stats.runlog.Region;
import io.ringway.internal.stats.runlog.RunLog;
import io.ringway.internal.stats.runlog.RunLog.Incident;
import io.ringway.internal.stats.runlog.RunLog.Run;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A run, and what there is to say about it.
 *
 * @param damage a line for each region that could not be read
 */
public record Report(RunLog log, boolean fromSegment, List<String> damage) {
  enum Level {
    PROBLEM,
    NOTE,
    GOOD
  }

  record Finding(Level level, String headline, List<String> details) {}

  Optional<Run> run() {
    return log.process().stream().findFirst();
  }

  String title() {
    return run().map(run -> run.name() + ", pid " + run.pid()).orElse("An unknown process");
  }

  /** When, where and on what it ran. */
  List<String> circumstances() {
    return run().map(Report::circumstances).orElse(List.of());
  }

  /** Problems first. Nothing is called healthy on the word of a region that is missing. */
  List<Finding> findings() {
    List<Finding> findings = new ArrayList<>();
    if (!damage.isEmpty()) {
      findings.add(new Finding(Level.PROBLEM, "Parts of this run log are lost", damage));
    }
    log.anomalies().forEach(incident -> findings.add(finding(incident)));
    if (log.anomalies().isEmpty() && !log.missing().contains(Region.ANOMALIES)) {
      findings.add(
          new Finding(Level.GOOD, "No drops, buffer exhaustion or error completions", List.of()));
    }
    if (!log.missing().contains(Region.TOTALS)) {
      findings.add(acceleratedShare());
    }
    log.reasons().stream()
        .filter(reason -> !reason.key().equals(Reason.NONE.key()))
        .forEach(reason -> findings.add(finding(reason)));
    limits().ifPresent(findings::add);
    return findings;
  }

  static String duration(long millis) {
    long seconds = millis / 1000;
    if (seconds < 120) {
      return String.format(Locale.ROOT, "%.1f s", millis / 1000.0);
    }
    return seconds < 7200
        ? seconds / 60 + " min " + seconds % 60 + " s"
        : seconds / 3600 + " h " + seconds / 60 % 60 + " min";
  }

  private static List<String> circumstances(Run run) {
    String time =
        "Ran for "
            + duration(run.endMillis() - run.startMillis())
            + " from "
            + Instant.ofEpochMilli(run.startMillis())
            + (run.host().isEmpty() ? "" : " on " + run.host());
    String software =
        Stream.of(run.jdk(), run.release().isEmpty() ? "" : "Ringway " + run.release())
            .filter(part -> !part.isEmpty())
            .collect(joining(", "));
    return software.isEmpty() ? List.of(time) : List.of(time, software);
  }

  private Finding acceleratedShare() {
    double traffic =
        (double) log.total(Sum.RX_BYTES.key())
            + log.total(Sum.TX_BYTES.key())
            + Snapshot.unseenBytes(log.reasons());
    double accelerated =
        (double) log.total(Counter.RX_ACCELERATED_BYTES.key())
            + log.total(Counter.TX_ACCELERATED_BYTES.key());
    if (traffic <= 0) {
      return new Finding(Level.NOTE, "No bytes moved through Ringway", List.of());
    }
    return new Finding(
        accelerated >= traffic / 2 ? Level.GOOD : Level.NOTE,
        Text.percent(accelerated, traffic) + " of " + Text.bytes(traffic) + " was accelerated",
        List.of());
  }

  private static Finding finding(Incident incident) {
    List<String> details = new ArrayList<>();
    incident.places().forEach(place -> details.add(place.count() + " in " + place.name()));
    long elsewhere =
        incident.count() - incident.places().stream().mapToLong(RunLog.Place::count).sum();
    if (elsewhere > 0) {
      details.add(elsewhere + " elsewhere");
    }
    details.add(incident.advice());
    return new Finding(Level.PROBLEM, incident.title() + ": " + incident.count(), details);
  }

  private static Finding finding(ReasonTally reason) {
    List<String> details = new ArrayList<>(ExitReport.peers(reason));
    details.add(reason.advice());
    return new Finding(
        Level.NOTE,
        reason.key()
            + ": "
            + Text.count(reason.sockets(), "socket")
            + " on the kernel, with "
            + Text.bytes((double) reason.kernelBytes()),
        details);
  }

  private Optional<Finding> limits() {
    if (fromSegment) {
      return Optional.of(
          new Finding(
              Level.NOTE,
              "This report is from a stats segment",
              List.of(
                  "Its totals are whole, but peers and ports cover only the sockets that were open, and it has no settings, message sizes or timeline. Sockets that Ringway does not carry count only while the process lives.")));
    } else if (log.partial().isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        new Finding(
            Level.NOTE,
            "Partial tables: " + log.partial().stream().map(Region::key).collect(joining(", ")),
            List.of("The run had more peers, ports or open sockets than a run log keeps apart.")));
  }
}
