package io.ringway.reader.live;

import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.CounterInfo;
import io.ringway.internal.stats.Scope;
import io.ringway.internal.stats.parser.Row;
import io.ringway.internal.stats.parser.Snapshot;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** A snapshot, with rates if time has passed since an earlier one of the same segment. */
public final class Sample {
  private final Snapshot snapshot;
  private final Snapshot earlier;
  private final Map<Long, Row> earlierRows = new HashMap<>();
  private final long newestEarlierId;
  private final Instant time = Instant.now().truncatedTo(ChronoUnit.MILLIS);

  public Sample(Snapshot snapshot) {
    this(snapshot, snapshot);
  }

  public Sample(Snapshot earlier, Snapshot snapshot) {
    this.earlier = earlier;
    this.snapshot = snapshot;
    earlier.rows().forEach(row -> earlierRows.put(row.id(), row));
    newestEarlierId = earlier.rows().stream().mapToLong(Row::id).max().orElse(0);
  }

  Snapshot snapshot() {
    return snapshot;
  }

  Instant time() {
    return time;
  }

  boolean hasRates() {
    return seconds() > 0;
  }

  /** The measured time between the two snapshots. */
  double seconds() {
    return (snapshot.nanoTime() - earlier.nanoTime()) / 1e9;
  }

  double rate(String key) {
    return perSecond(snapshot.total(key) - earlier.total(key));
  }

  /** Rows are matched by id, so a slot's new occupant is never compared with its last. */
  double rate(Row row, String key) {
    Row before = earlierRows.get(row.id());
    if (before != null) {
      return perSecond(row.get(key) - before.get(key));
    }
    // An older row was being relabelled during the earlier snapshot: not all of its count is new.
    return row.id() > newestEarlierId ? perSecond(row.get(key)) : 0;
  }

  Map<String, Double> rates() {
    return rates(snapshot.totals(), this::rate);
  }

  Map<String, Double> rates(Row row) {
    return rates(row.counters(), key -> rate(row, key));
  }

  /**
   * Bytes through the kernel, by reason. A socket whose reason changes takes all of its bytes to
   * the new one, so those that it had before are moved too, or they would look like a burst.
   */
  Map<String, Double> kernelRatesByReason() {
    Map<String, Long> changes = new HashMap<>();
    snapshot.reasons().forEach(now -> changes.merge(now.key(), now.kernelBytes(), Long::sum));
    earlier.reasons().forEach(then -> changes.merge(then.key(), -then.kernelBytes(), Long::sum));
    for (Row row : snapshot.openRows(Scope.SOCKET)) {
      Row before = earlierRows.get(row.id());
      if (before != null && !before.reason().equals(row.reason())) {
        long bytes = before.get(Counter.RX_KERNEL_BYTES) + before.get(Counter.TX_KERNEL_BYTES);
        changes.merge(before.reason(), bytes, Long::sum);
        changes.merge(row.reason(), -bytes, Long::sum);
      }
    }
    // A socket that changed its reason and closed has no row to go by, but the total bounds it.
    double all = rate(Counter.RX_KERNEL_BYTES.key()) + rate(Counter.TX_KERNEL_BYTES.key());
    Map<String, Double> rates = new HashMap<>();
    changes.forEach((key, change) -> rates.put(key, Math.max(0, Math.min(all, perSecond(change)))));
    return rates;
  }

  private Map<String, Double> rates(Map<String, Long> values, ToDoubleFunction<String> rate) {
    Map<String, Double> rates = new LinkedHashMap<>();
    for (CounterInfo counter : snapshot.counters()) {
      if (hasRates() && !counter.isGauge() && values.containsKey(counter.key())) {
        rates.put(counter.key(), rate.applyAsDouble(counter.key()));
      }
    }
    return rates;
  }

  private double perSecond(long change) {
    return hasRates() ? change / seconds() : 0;
  }
}
