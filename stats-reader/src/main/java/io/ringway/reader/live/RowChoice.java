package io.ringway.reader.live;

import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.Scope;
import io.ringway.internal.stats.Sum;
import io.ringway.internal.stats.parser.Row;
import io.ringway.reader.output.Records;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which rows of a sample are shown, and in what order.
 *
 * @param ports null for sockets and rings of any port
 */
public record RowChoice(View view, @Nullable Set<Integer> ports, Order order) {
  public enum View {
    SUMMARY,
    COUNTERS,
    SOCKETS,
    RINGS,
    POOLS,
    SELECTORS,
    ALL;

    @Override
    public String toString() {
      return Records.word(this);
    }
  }

  public enum Order {
    OPENED,
    RATE;

    @Override
    public String toString() {
      return Records.word(this);
    }
  }

  /** Whether the totals of the process are shown. */
  boolean hasSummary() {
    return view == View.SUMMARY || view == View.COUNTERS || view == View.ALL;
  }

  /** The kinds of row to show. */
  List<Scope> scopes() {
    return switch (view) {
      case SUMMARY, COUNTERS -> List.of();
      case SOCKETS -> List.of(Scope.SOCKET);
      case RINGS -> List.of(Scope.RING);
      case POOLS -> List.of(Scope.POOL);
      case SELECTORS -> List.of(Scope.SELECTOR);
      case ALL -> List.of(Scope.SOCKET, Scope.RING, Scope.POOL, Scope.SELECTOR);
    };
  }

  List<Row> rows(Sample sample, Scope scope) {
    List<Row> rows = new ArrayList<>(sample.snapshot().openRows(scope));
    if (ports != null && (scope == Scope.SOCKET || scope == Scope.RING)) {
      rows.removeIf(row -> !hasPort(row.local()) && !hasPort(row.remote()));
    }
    rows.sort(Comparator.comparingLong(Row::id));
    if (order == Order.RATE) {
      rows.sort(Comparator.comparingDouble((Row row) -> activity(sample, row)).reversed());
    }
    return rows;
  }

  private boolean hasPort(@Nullable InetSocketAddress address) {
    return ports != null && address != null && ports.contains(address.getPort());
  }

  private static double activity(Sample sample, Row row) {
    List<String> keys =
        switch (row.scope()) {
          case PROCESS, SOCKET -> List.of(Sum.RX_BYTES.key(), Sum.TX_BYTES.key());
          case RING -> List.of(Counter.RING_PACKETS.key());
          case POOL -> List.of(Counter.POOL_FAILED_REQUESTS.key());
          case SELECTOR -> List.of(Counter.SELECTOR_SPIN_HITS.key(), Counter.SELECTOR_SLEEPS.key());
        };
    return keys.stream()
        .mapToDouble(key -> sample.hasRates() ? sample.rate(row, key) : (double) row.get(key))
        .sum();
  }
}
