package io.ringway.reader.report;

import io.ringway.internal.stats.report.Traffic;
import io.ringway.internal.stats.runlog.Region;
import io.ringway.internal.stats.runlog.RunLog;
import io.ringway.internal.stats.runlog.RunLog.Incident;
import io.ringway.internal.stats.runlog.RunLog.Interval;
import io.ringway.internal.stats.runlog.RunLog.Run;
import io.ringway.reader.output.Records;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramIterationValue;
import org.jspecify.annotations.Nullable;

/** A report as one object. A region's key is the region's name, and null if that is missing. */
public final class ReportJson {
  private ReportJson() {}

  public static Map<String, @Nullable Object> of(Report report) {
    RunLog log = report.log();
    Map<String, @Nullable Object> object = new LinkedHashMap<>();
    describe(report, object, "pid", Run::pid);
    describe(report, object, "name", Run::name);
    describe(report, object, "host", Run::host);
    describe(report, object, "jdk", Run::jdk);
    describe(report, object, "release", Run::release);
    describe(report, object, "started", run -> Instant.ofEpochMilli(run.startMillis()).toString());
    describe(report, object, "ended", run -> Instant.ofEpochMilli(run.endMillis()).toString());
    object.put("source", report.fromSegment() ? "segment" : "run_log");
    object.put("partial", log.partial().stream().map(Region::key).toList());
    object.put("missing", log.missing().stream().map(Region::key).toList());
    for (Region region : Region.values()) {
      if (region != Region.PROCESS) {
        object.put(region.key(), log.missing().contains(region) ? null : value(log, region));
      }
    }
    return object;
  }

  private static void describe(
      Report report, Map<String, @Nullable Object> into, String key, Function<Run, Object> field) {
    into.put(key, report.run().map(field).filter(value -> !value.equals("")).orElse(null));
  }

  private static Object value(RunLog log, Region region) {
    Map<String, Object> byName = new LinkedHashMap<>();
    switch (region) {
      case SETTINGS -> log.settings().forEach(each -> byName.put(each.key(), each.value()));
      case TOTALS -> log.totals().forEach(each -> byName.put(each.key(), each.value()));
      case MESSAGE_SIZES ->
          log.messageSizes().forEach(each -> byName.put(each.direction(), sizes(each.histogram())));
      default -> {
        return rows(log, region);
      }
    }
    return byName;
  }

  private static List<Map<String, Object>> rows(RunLog log, Region region) {
    return switch (region) {
      case PEERS -> log.peers().stream().map(row -> traffic("peer", row)).toList();
      case PORTS -> log.ports().stream().map(row -> traffic("port", row)).toList();
      case TIMELINE -> log.timeline().stream().map(ReportJson::interval).toList();
      case REASONS -> log.reasons().stream().map(Records::reasonFields).toList();
      case ANOMALIES -> log.anomalies().stream().map(ReportJson::anomaly).toList();
      default -> throw new IllegalArgumentException(region + " has no rows");
    };
  }

  private static Map<String, Object> traffic(String addressKey, Traffic row) {
    Map<String, Object> object = new LinkedHashMap<>();
    object.put(addressKey, row.address());
    object.put("protocol", row.protocol());
    object.put("sockets", row.sockets());
    object.put("rx_bytes", row.rxBytes());
    object.put("tx_bytes", row.txBytes());
    object.put("accelerated_bytes", row.acceleratedBytes());
    return object;
  }

  private static List<Map<String, Object>> sizes(Histogram histogram) {
    List<Map<String, Object>> buckets = new ArrayList<>();
    for (HistogramIterationValue value : histogram.recordedValues()) {
      Map<String, Object> bucket = new LinkedHashMap<>();
      bucket.put("min_bytes", histogram.lowestEquivalentValue(value.getValueIteratedTo()));
      bucket.put("max_bytes", value.getValueIteratedTo());
      bucket.put("count", value.getCountAtValueIteratedTo());
      buckets.add(bucket);
    }
    return buckets;
  }

  private static Map<String, Object> interval(Interval interval) {
    Map<String, Object> rates = new LinkedHashMap<>();
    interval.changes().keySet().forEach(key -> rates.put(key, interval.rate(key)));
    Map<String, Object> object = new LinkedHashMap<>();
    object.put("start_seconds", interval.startMillis() / 1000.0);
    object.put("interval_seconds", interval.millis() / 1000.0);
    object.put("rates", rates);
    return object;
  }

  private static Map<String, Object> anomaly(Incident incident) {
    Map<String, Object> object = new LinkedHashMap<>();
    object.put("counter", incident.counter());
    object.put("count", incident.count());
    object.put("advice", incident.advice());
    object.put("places", incident.places());
    return object;
  }
}
