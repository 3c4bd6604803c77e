package io.ringway.internal.stats.runlog;

import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.ProcessInfo;
import io.ringway.internal.stats.parser.Snapshot;
import io.ringway.internal.stats.parser.Snapshot.ReasonTally;
import io.ringway.internal.stats.report.Anomaly;
import io.ringway.internal.stats.report.ExitReport;
import io.ringway.internal.stats.report.Traffic;
import io.ringway.internal.stats.report.TrafficTally;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.HdrHistogram.Histogram;

/**
 * One run of a process. A region that is missing is an empty list.
 *
 * @param process one element, unless missing
 * @param partial the tables that overflowed, or that lack some sockets
 * @param missing the regions that were damaged, or that the source never had
 */
public record RunLog(
    List<Run> process,
    List<SettingValue> settings,
    List<Total> totals,
    List<Traffic> peers,
    List<Traffic> ports,
    List<Sizes> messageSizes,
    List<Interval> timeline,
    List<ReasonTally> reasons,
    List<Incident> anomalies,
    Set<Region> partial,
    Set<Region> missing) {
  private static final int MAX_PLACES = 10;

  /** Text is empty where it is not known. */
  public record Run(
      long pid,
      long startMillis,
      long endMillis,
      String name,
      String host,
      String jdk,
      String release) {}

  public record SettingValue(String key, String value, boolean changed) {}

  public record Total(String key, String unit, boolean gauge, long value) {}

  /** The direction is "rx" or "tx". */
  public record Sizes(String direction, Histogram histogram) {}

  /** How much some counters grew in a stretch of time, counted from the start of the run. */
  public record Interval(long startMillis, long millis, Map<String, Long> changes) {
    public double rate(String key) {
      return changes.getOrDefault(key, 0L) * 1000.0 / (double) Math.max(1, millis);
    }
  }

  /** An anomaly that happened, with its count in each of its worst places. */
  public record Incident(
      String counter, long count, String title, String advice, List<Place> places) {}

  public record Place(String name, long count) {}

  /** What a segment can tell, which knows only the sockets that are open. */
  public static RunLog of(Snapshot snapshot, String host) {
    ProcessInfo info = snapshot.process();
    TrafficTally traffic = TrafficTally.of(snapshot);
    boolean lacksSockets =
        snapshot.total(Counter.SOCKETS_OPENED) > snapshot.total(Counter.SOCKETS_OPEN)
            || snapshot.total(Counter.SOCKETS_UNLISTED) > 0;
    return new RunLog(
        List.of(
            new Run(
                info.pid(), info.startMillis(), info.heartbeatMillis(), info.name(), host, "", "")),
        List.of(),
        totals(snapshot),
        traffic.peers(),
        traffic.ports(),
        List.of(),
        List.of(),
        snapshot.reasons(),
        anomalies(snapshot),
        partialTables(traffic, lacksSockets),
        EnumSet.of(Region.SETTINGS, Region.MESSAGE_SIZES, Region.TIMELINE));
  }

  public long total(String key) {
    return totals.stream().filter(total -> total.key().equals(key)).mapToLong(Total::value).sum();
  }

  static List<Total> totals(Snapshot snapshot) {
    return snapshot.counters().stream()
        .map(info -> new Total(info.key(), info.unit(), info.isGauge(), snapshot.total(info.key())))
        .toList();
  }

  static List<Incident> anomalies(Snapshot snapshot) {
    return Anomaly.findings(snapshot).stream().map(RunLog::incident).toList();
  }

  static Set<Region> partialTables(TrafficTally traffic, boolean lacksSockets) {
    Set<Region> partial = EnumSet.noneOf(Region.class);
    if (lacksSockets || overflowed(traffic.peers())) {
      partial.add(Region.PEERS);
    }
    if (lacksSockets || overflowed(traffic.ports())) {
      partial.add(Region.PORTS);
    }
    return partial;
  }

  private static boolean overflowed(List<Traffic> table) {
    return table.stream().anyMatch(row -> row.address().equals(Traffic.OTHERS));
  }

  private static Incident incident(Anomaly.Finding finding) {
    Anomaly anomaly = finding.anomaly();
    List<Place> places =
        finding.places().stream()
            .limit(MAX_PLACES)
            .map(row -> new Place(ExitReport.place(row), row.get(anomaly.counter())))
            .toList();
    return new Incident(
        anomaly.counter().key(), finding.count(), anomaly.title(), anomaly.advice(), places);
  }
}
