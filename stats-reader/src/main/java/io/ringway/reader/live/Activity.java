package io.ringway.reader.live;

import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.Scope;
import io.ringway.internal.stats.Sum;
import io.ringway.internal.stats.parser.Row;
import io.ringway.internal.stats.parser.Snapshot;
import io.ringway.internal.stats.parser.Snapshot.ReasonTally;
import io.ringway.reader.source.Found;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a process did in one interval, in an operator's terms. Rates are per second, and include the
 * sockets that Ringway does not carry.
 */
record Activity(Found process, Sample sample, UnseenTraffic unseen) {
  /** The counters of data that the program never got. Buffer exhaustion loses none. */
  private static final List<String> LOSSES =
      List.of(
          Sum.RX_DROPS.key(), Counter.RING_LOST_PEERS.key(), Counter.RING_ERROR_COMPLETIONS.key());

  /** The counts since the process started. */
  Snapshot totals() {
    return sample.snapshot().plus(unseen.survey().reasons());
  }

  double trafficRate() {
    return sample.rate(Sum.RX_BYTES.key()) + sample.rate(Sum.TX_BYTES.key()) + unseen.rate();
  }

  double acceleratedRate() {
    return sample.rate(Counter.RX_ACCELERATED_BYTES.key())
        + sample.rate(Counter.TX_ACCELERATED_BYTES.key());
  }

  long losses() {
    return LOSSES.stream().mapToLong(sample.snapshot()::total).sum();
  }

  boolean isLosing() {
    return LOSSES.stream().anyMatch(key -> sample.rate(key) > 0);
  }

  Optional<Row> fullestPool() {
    return sample.snapshot().openRows(Scope.POOL).stream()
        .max(Comparator.comparingDouble(Activity::usage));
  }

  /** Whether the pool refused a request in this interval, or soon may. The alert rules agree. */
  boolean isShortOf(Row pool) {
    return usage(pool) > 0.9 || sample.rate(pool, Counter.POOL_FAILED_REQUESTS.key()) > 0;
  }

  /** The reason that put the most bytes through the kernel in this interval, if any went there. */
  Optional<ReasonTally> mainReasonNow() {
    Map<String, Double> rates = kernelRates();
    return totals().reasons().stream()
        .filter(reason -> rates.getOrDefault(reason.key(), 0.0) > 0)
        .max(Comparator.comparingDouble(reason -> rates.getOrDefault(reason.key(), 0.0)));
  }

  Optional<ReasonTally> mainReasonSinceStart() {
    return totals().reasons().stream().filter(reason -> reason.kernelBytes() > 0).findFirst();
  }

  /** Bytes through the kernel, by reason. */
  Map<String, Double> kernelRates() {
    Map<String, Double> rates = new HashMap<>(sample.kernelRatesByReason());
    rates.merge(unseen.survey().reason(), unseen.rate(), Double::sum);
    return rates;
  }

  private static double usage(Row pool) {
    return (double) pool.get(Counter.POOL_IN_USE)
        / (double) Math.max(1, pool.get(Counter.POOL_SIZE));
  }
}
