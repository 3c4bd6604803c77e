package io.ringway.reader.metrics;

import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.InfoSnapshot;
import io.prometheus.metrics.model.snapshots.InfoSnapshot.InfoDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.CounterInfo;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Gathers one scrape's values by metric. One odd segment must not fail it for all the others. */
final class MetricFamilies {
  private static final String PREFIX = "ringway_";

  /** Well-formed, and without a suffix that Prometheus reserves. */
  private static final Pattern USABLE_KEY =
      Pattern.compile("[a-z][a-z0-9_]*(?<!_total|_created|_bucket|_info)");

  // A family has one type, which sets its name. Another user's segment must not choose it.
  private static final Pattern RESERVED =
      Pattern.compile(
          "build|processes|unreadable_segments|skipped_folders|pool_usage_ratio|path|(reason|socket)_.*");
  private static final Map<String, Counter.Kind> KNOWN_KINDS =
      Stream.of(Counter.values())
          .collect(Collectors.toMap(known -> name(known.key(), known.unit()), Counter::kind));

  private record Family(String help, boolean gauge, Map<Labels, Double> values) {}

  private final Map<String, Family> families = new LinkedHashMap<>();
  private final Set<Labels> builds = new LinkedHashSet<>();

  /** Names the metric after the counter, ending in the unit where that is bytes. */
  void add(String prefix, CounterInfo counter, Labels labels, long value) {
    String name = name(counter.key(), counter.unit());
    if (USABLE_KEY.matcher(counter.key()).matches()
        && !RESERVED.matcher(name).matches()
        && KNOWN_KINDS.getOrDefault(name, counter.kind()) == counter.kind()) {
      put(prefix + name, counter.help(), counter.isGauge(), labels, (double) value);
    }
  }

  private static String name(String key, String unit) {
    return key + (unit.equals("bytes") && !key.endsWith("_bytes") ? "_bytes" : "");
  }

  void gauge(String name, String help, Labels labels, double value) {
    put(name, help, true, labels, value);
  }

  void buildInfo(Labels labels) {
    builds.add(labels);
  }

  MetricSnapshots build() {
    List<MetricSnapshot> all = new ArrayList<>();
    families.forEach((name, family) -> all.add(snapshot(PREFIX + name, family)));
    if (!builds.isEmpty()) {
      InfoSnapshot.Builder info =
          InfoSnapshot.builder()
              .name(PREFIX + "build")
              .help("Always 1. The label version gives the process's release of Ringway.");
      builds.forEach(
          labels -> info.dataPoint(InfoDataPointSnapshot.builder().labels(labels).build()));
      all.add(info.build());
    }
    return new MetricSnapshots(all);
  }

  private void put(String name, String help, boolean gauge, Labels labels, double value) {
    families
        .computeIfAbsent(name, unused -> new Family(help, gauge, new LinkedHashMap<>()))
        .values()
        .merge(labels, Math.max(0, value), Math::max);
  }

  private static MetricSnapshot snapshot(String name, Family family) {
    if (family.gauge()) {
      GaugeSnapshot.Builder gauge = GaugeSnapshot.builder().name(name).help(family.help());
      family
          .values()
          .forEach(
              (labels, value) ->
                  gauge.dataPoint(
                      GaugeDataPointSnapshot.builder().labels(labels).value(value).build()));
      return gauge.build();
    }
    CounterSnapshot.Builder counter = CounterSnapshot.builder().name(name).help(family.help());
    family
        .values()
        .forEach(
            (labels, value) ->
                counter.dataPoint(
                    CounterDataPointSnapshot.builder().labels(labels).value(value).build()));
    return counter.build();
  }
}
