package io.ringway.reader.report;

import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.CounterInfo;
import io.ringway.internal.stats.Scope;
import io.ringway.internal.stats.Sum;
import io.ringway.internal.stats.Text;
import io.ringway.internal.stats.report.Traffic;
import io.ringway.internal.stats.runlog.Region;
import io.ringway.internal.stats.runlog.RunLog;
import io.ringway.internal.stats.runlog.RunLog.Interval;
import io.ringway.internal.stats.runlog.RunLog.SettingValue;
import io.ringway.internal.stats.runlog.RunLog.Sizes;
import io.ringway.internal.stats.runlog.RunLog.Total;
import io.ringway.reader.output.Numbers;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;

/**
 * One table of a report, worded alike for the terminal and the page.
 *
 * @param textColumns how many of the first columns are text; the rest are figures
 */
record ReportSection(
    Region region, String title, int textColumns, List<String> headings, List<List<String>> rows) {
  private static final int MAX_TRAFFIC_ROWS = 20;

  /** The sections that have something to show. */
  static List<ReportSection> of(RunLog log, Numbers numbers) {
    return Stream.of(
            rates(log.timeline(), numbers),
            sizes(log.messageSizes(), numbers),
            traffic(Region.PEERS, "Traffic by peer", "PEER", log.peers(), numbers),
            traffic(Region.PORTS, "Traffic by listening port", "PORT", log.ports(), numbers),
            totals(log.totals(), numbers),
            settings(log.settings()))
        .filter(section -> !section.rows().isEmpty())
        .map(section -> log.partial().contains(section.region()) ? section.partial() : section)
        .toList();
  }

  /** The lower edge of the bucket, which is the size itself for a power of two. */
  static long sizeAt(Histogram sizes, double percentile) {
    return sizes.lowestEquivalentValue(sizes.getValueAtPercentile(percentile));
  }

  private ReportSection partial() {
    return new ReportSection(region, title + " (partial)", textColumns, headings, rows);
  }

  private static ReportSection rates(List<Interval> timeline, Numbers numbers) {
    double millis = timeline.stream().mapToDouble(Interval::millis).sum();
    List<List<String>> rows = new ArrayList<>();
    for (Sum sum : Sum.values()) {
      String key = sum.key();
      double all =
          timeline.stream().mapToDouble(each -> each.changes().getOrDefault(key, 0L)).sum();
      if (all > 0) {
        double peak = timeline.stream().mapToDouble(each -> each.rate(key)).max().orElse(0);
        CounterInfo unit = unit(key.endsWith("bytes") ? "bytes" : "packets");
        double mean = all * 1000 / Math.max(1, millis);
        rows.add(List.of(key, numbers.rate(unit, mean), numbers.rate(unit, peak)));
      }
    }
    return new ReportSection(
        Region.TIMELINE, "Rates per second", 1, List.of("COUNTER", "MEAN", "PEAK"), rows);
  }

  private static ReportSection sizes(List<Sizes> directions, Numbers numbers) {
    List<List<String>> rows = new ArrayList<>();
    for (Sizes sizes : directions) {
      Histogram histogram = sizes.histogram();
      if (histogram.getTotalCount() > 0) {
        List<String> row = new ArrayList<>();
        row.add(sizes.direction());
        row.add(numbers.total(unit("packets"), histogram.getTotalCount()));
        for (double percentile : new double[] {0, 50, 90, 99, 100}) {
          row.add(numbers.total(unit("bytes"), sizeAt(histogram, percentile)));
        }
        rows.add(row);
      }
    }
    List<String> headings = List.of("DIRECTION", "MESSAGES", "MIN", "P50", "P90", "P99", "MAX");
    return new ReportSection(Region.MESSAGE_SIZES, "Message sizes", 1, headings, rows);
  }

  private static ReportSection traffic(
      Region region, String title, String heading, List<Traffic> table, Numbers numbers) {
    List<List<String>> rows = new ArrayList<>();
    for (Traffic row : table.subList(0, Math.min(table.size(), MAX_TRAFFIC_ROWS))) {
      rows.add(
          List.of(
              row.address(),
              row.protocol(),
              Long.toString(row.sockets()),
              numbers.total(unit("bytes"), row.rxBytes()),
              numbers.total(unit("bytes"), row.txBytes()),
              Text.percent((double) row.acceleratedBytes(), (double) row.bytes())));
    }
    return new ReportSection(
        region,
        title
            + (rows.size() < table.size()
                ? ": the top " + rows.size() + " of " + table.size()
                : ""),
        2,
        List.of(heading, "PROTOCOL", "SOCKETS", "RECEIVED", "SENT", "ACCELERATED"),
        rows);
  }

  private static ReportSection totals(List<Total> totals, Numbers numbers) {
    List<List<String>> rows =
        totals.stream()
            .filter(total -> total.value() != 0)
            .map(total -> List.of(total.key(), numbers.total(unit(total.unit()), total.value())))
            .toList();
    return new ReportSection(
        Region.TOTALS, "Totals that are not zero", 1, List.of("COUNTER", "TOTAL"), rows);
  }

  private static ReportSection settings(List<SettingValue> settings) {
    List<List<String>> rows =
        settings.stream()
            .filter(SettingValue::changed)
            .map(setting -> List.of(setting.key(), setting.value()))
            .toList();
    return new ReportSection(
        Region.SETTINGS, "Non-default settings", 2, List.of("SETTING", "VALUE"), rows);
  }

  /** {@link Numbers} needs no more of a counter than its unit. */
  static CounterInfo unit(String unit) {
    return new CounterInfo("", Scope.PROCESS, Counter.Kind.COUNTER, unit, "");
  }
}
