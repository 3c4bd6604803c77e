package io.ringway.internal.stats.report;

import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.CounterInfo;
import io.ringway.internal.stats.ProcessInfo;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.Scope;
import io.ringway.internal.stats.Sum;
import io.ringway.internal.stats.Text;
import io.ringway.internal.stats.parser.Peer;
import io.ringway.internal.stats.parser.Row;
import io.ringway.internal.stats.parser.Snapshot;
import io.ringway.internal.stats.parser.Snapshot.ReasonTally;
import io.ringway.internal.stats.report.Anomaly.Finding;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * What a process says as it exits. Counts are exact and ungrouped, so that they can be searched.
 */
public final class ExitReport {
  /** The manager of the ring that stands for a socket's queue in the kernel. */
  public static final String KERNEL_QUEUE = "kernel";

  private static final int MAX_PLACES = 10;

  private ExitReport() {}

  /**
   * The report, without a final line break; nothing after a healthy, accelerated run unless {@code
   * always}, which also adds totals, pools, fallback reasons and settings.
   */
  public static Optional<String> render(
      Snapshot snapshot, boolean always, Map<String, String> nonDefaultSettings) {
    List<String> findings = findings(snapshot);
    if (findings.isEmpty() && !always && !snapshot.isSwitchedOff()) {
      return Optional.empty();
    }
    List<String> lines = new ArrayList<>();
    ProcessInfo process = snapshot.process();
    lines.add("Ringway exit report: " + process.name() + ", pid " + process.pid());
    if (snapshot.isSwitchedOff()) {
      lines.add("Acceleration was switched off with ringway-stats.");
    }
    lines.addAll(findings.isEmpty() ? List.of("No anomalies.") : findings);
    if (always) {
      section(lines, "Totals", totals(snapshot));
      section(
          lines, "Pools", snapshot.openRows(Scope.POOL).stream().map(ExitReport::pool).toList());
      section(lines, "Fallback reasons", reasons(snapshot));
      section(lines, "Non-default settings", settings(nonDefaultSettings));
    }
    return Optional.of(String.join("\n", lines));
  }

  /** Each anomaly with its count, its places and what to change. No lines if all is well. */
  public static List<String> findings(Snapshot snapshot) {
    List<String> lines = new ArrayList<>();
    long drops = snapshot.total(Sum.RX_DROPS.key());
    if (drops > 0) {
      lines.add("Dropped datagrams: " + drops + " in total, over open and closed sockets");
    }
    for (Finding finding : Anomaly.findings(snapshot)) {
      Anomaly anomaly = finding.anomaly();
      lines.add(anomaly.title() + ": " + finding.count());
      long elsewhere = finding.count();
      for (Row place : finding.places().stream().limit(MAX_PLACES).toList()) {
        lines.add("  " + place.get(anomaly.counter()) + " in " + place(place));
        elsewhere -= place.get(anomaly.counter());
      }
      if (elsewhere > 0) {
        boolean pools = anomaly.counter().scope() == Scope.POOL;
        lines.add("  " + elsewhere + " in other " + (pools ? "pools" : "rings"));
      }
      long returns = snapshot.total(Counter.RING_KERNEL_RETURNS.key());
      if (anomaly == Anomaly.BUFFER_EXHAUSTION && returns > 0) {
        lines.add("  Times that a direction went back to the kernel: " + returns);
      }
      lines.add("  " + anomaly.advice());
    }
    return lines;
  }

  /** When this process's accelerated sockets have used the kernel, as the end of a sentence. */
  public static String whenUpgradedUseKernel(Snapshot snapshot) {
    boolean refused = snapshot.total(Counter.RING_KERNEL_RETURNS) > 0;
    boolean held = snapshot.total(Counter.SOCKETS_HELD) > 0;
    return "until their upgrade is done"
        + (refused ? ", and while ring memory is short" : "")
        + (held ? ", and while acceleration is off at either end" : "");
  }

  /** A line for each of a reason's largest peers, and one for the rest. None if none is known. */
  public static List<String> peers(ReasonTally reason) {
    List<String> lines = new ArrayList<>();
    long otherSockets = reason.sockets();
    long otherBytes = reason.kernelBytes();
    for (Peer peer : reason.peers().stream().limit(MAX_PLACES).toList()) {
      lines.add(amount(peer.kernelBytes(), peer.sockets()) + ", " + peer.name());
      otherSockets -= peer.sockets();
      otherBytes -= peer.kernelBytes();
    }
    if (otherSockets > 0 && !lines.isEmpty()) {
      lines.add(amount(Math.max(0, otherBytes), otherSockets) + ", not listed");
    }
    return lines;
  }

  private static String amount(long bytes, long sockets) {
    return Text.bytes((double) bytes) + " in " + Text.count(sockets, "socket");
  }

  /** A ring or a pool, in words. */
  public static String place(Row row) {
    String closed = row.open() ? "" : " (closed)";
    if (row.scope() == Scope.POOL) {
      return "pool '"
          + row.name()
          + "' of "
          + Text.bytes((double) row.get(Counter.POOL_SIZE))
          + closed
          + ": raise "
          + row.setting();
    }
    if (row.socketId() == 0) {
      return "the queue '" + row.name() + "'" + closed;
    }
    if (row.name().equals(KERNEL_QUEUE)) {
      return "the kernel's queue of " + row.protocol() + " " + Text.address(row.local()) + closed;
    }
    String peer = row.remote() == null ? "" : " with " + Text.address(row.remote());
    return "the "
        + row.name()
        + " ring of "
        + row.protocol()
        + " "
        + Text.address(row.local())
        + peer
        + closed;
  }

  private static List<String> totals(Snapshot snapshot) {
    List<String> lines = new ArrayList<>();
    lines.add(
        "accelerated: "
            + Text.percent((double) snapshot.acceleratedBytes(), (double) snapshot.trafficBytes())
            + " of "
            + Text.bytes((double) snapshot.trafficBytes()));
    for (CounterInfo counter : snapshot.counters()) {
      if (!counter.isGauge() && snapshot.total(counter.key()) != 0) {
        lines.add(counter.key() + ": " + snapshot.total(counter.key()));
      }
    }
    return lines;
  }

  private static String pool(Row pool) {
    return pool.name()
        + ": size "
        + Text.bytes((double) pool.get(Counter.POOL_SIZE))
        + ", in use "
        + Text.bytes((double) pool.get(Counter.POOL_IN_USE))
        + ", high mark "
        + Text.bytes((double) pool.get(Counter.POOL_HIGH_MARK))
        + ", "
        + Text.count(pool.get(Counter.POOL_FAILED_REQUESTS), "failed request");
  }

  private static List<String> reasons(Snapshot snapshot) {
    List<String> lines = new ArrayList<>();
    for (ReasonTally reason : snapshot.reasons()) {
      if (!reason.key().equals(Reason.NONE.key())) {
        lines.add(
            reason.key()
                + ": "
                + Text.count(reason.sockets(), "socket")
                + ", "
                + Text.bytes((double) reason.kernelBytes())
                + " through the kernel");
        peers(reason).forEach(peer -> lines.add("  " + peer));
        lines.add("  " + reason.advice());
      }
    }
    return lines;
  }

  private static List<String> settings(Map<String, String> settings) {
    return new TreeMap<>(settings)
        .entrySet().stream()
            .map(setting -> Text.printable(setting.getKey() + "=" + setting.getValue()))
            .toList();
  }

  private static void section(List<String> lines, String title, List<String> body) {
    lines.add(title + (body.isEmpty() ? ": none" : ":"));
    body.forEach(line -> lines.add("  " + line));
  }
}
