package io.ringway.internal.stats.runlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.ProcessInfo;
import io.ringway.internal.stats.Sum;
import io.ringway.internal.stats.parser.Snapshot;
import io.ringway.internal.stats.runlog.RunLog.Run;
import io.ringway.internal.stats.runlog.RunLog.SettingValue;
import io.ringway.internal.stats.runlog.RunLog.Sizes;
import io.ringway.internal.stats.writer.SizeCounts;
import io.ringway.internal.stats.writer.SocketCensus;
import io.ringway.internal.stats.writer.Stats;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.ToLongFunction;
import org.HdrHistogram.Histogram;

/** Gathers this process's run log. It must be made before the first socket opens. */
public final class RunRecorder {
  private static final List<Counter> COUNTERS_OVER_TIME =
      List.of(Counter.RX_ACCELERATED_BYTES, Counter.TX_ACCELERATED_BYTES);

  private final Stats stats;
  private final SocketCensus census;
  private final Timeline timeline = new Timeline();
  private final long startNanos = System.nanoTime();

  public RunRecorder(Stats stats) {
    this.stats = stats;
    census = stats.startCensus();
  }

  /** Extends the timeline. Once a second. */
  public synchronized void tick() {
    if (timeline.tick()) {
      timeline.add(elapsedMillis(), overTime(stats::total, stats::total));
    }
  }

  /** The run so far, given every setting and the keys of those that are not at their default. */
  public synchronized RunLog finish(Map<String, String> settings, Set<String> changed) {
    Snapshot snapshot = stats.snapshot();
    SocketCensus.Result sockets = census.result();
    Set<Region> partial = RunLog.partialTables(sockets.traffic(), sockets.partial());
    if (sockets.partial()) {
      partial.add(Region.MESSAGE_SIZES);
    }
    return new RunLog(
        List.of(describe(snapshot.process())),
        settings.entrySet().stream()
            .map(
                row ->
                    new SettingValue(row.getKey(), row.getValue(), changed.contains(row.getKey())))
            .toList(),
        RunLog.totals(snapshot),
        sockets.traffic().peers(),
        sockets.traffic().ports(),
        List.of(sizes("rx", sockets.received()), sizes("tx", sockets.sent())),
        timeline.until(
            elapsedMillis(), overTime(sum -> snapshot.total(sum.key()), snapshot::total)),
        snapshot.reasons(),
        RunLog.anomalies(snapshot),
        partial,
        Set.of());
  }

  private long elapsedMillis() {
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos);
  }

  private static Map<String, Long> overTime(
      ToLongFunction<Sum> sums, ToLongFunction<Counter> counters) {
    Map<String, Long> totals = new LinkedHashMap<>();
    for (Sum sum : Sum.values()) {
      totals.put(sum.key(), sums.applyAsLong(sum));
    }
    for (Counter counter : COUNTERS_OVER_TIME) {
      totals.put(counter.key(), counters.applyAsLong(counter));
    }
    return totals;
  }

  private static Sizes sizes(String direction, AtomicLongArray counts) {
    Histogram histogram = new Histogram(Integer.MAX_VALUE, 1);
    for (int bucket = 0; bucket < counts.length(); bucket++) {
      if (counts.get(bucket) > 0) {
        histogram.recordValueWithCount(SizeCounts.smallestIn(bucket), counts.get(bucket));
      }
    }
    return new Sizes(direction, histogram);
  }

  private static Run describe(ProcessInfo process) {
    return new Run(
        process.pid(),
        process.startMillis(),
        System.currentTimeMillis(),
        process.name(),
        hostName(),
        System.getProperty("java.vm.name") + " " + Runtime.version(),
        Objects.requireNonNullElse(RunRecorder.class.getPackage().getImplementationVersion(), ""));
  }

  /** Not InetAddress.getLocalHost, which may keep an exiting process waiting for DNS. */
  private static String hostName() {
    try (InputStream name = new FileInputStream("/proc/sys/kernel/hostname")) {
      return new String(name.readAllBytes(), UTF_8).strip();
    } catch (IOException unknown) {
      return "";
    }
  }
}
