package io.ringway.internal.stats.parser;

import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.CounterInfo;
import io.ringway.internal.stats.ProcessInfo;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.Scope;
import io.ringway.internal.stats.Sum;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/**
 * One reading of a segment. All of its text is safe to print.
 *
 * @param nanoTime the reader's {@link System#nanoTime} when the counters were copied
 * @param counters the {@link Sum}s, then the counters that the segment describes
 * @param totals by key, over all that is open, closed or unlisted
 * @param reasons every reason that some socket, open or closed, has had last
 */
public record Snapshot(
    ProcessInfo process,
    long nanoTime,
    List<CounterInfo> counters,
    Map<String, Long> totals,
    List<Row> rows,
    List<ReasonTally> reasons) {

  /**
   * The sockets with one reason, and the bytes that they moved through the kernel both ways.
   *
   * @param peers largest first; they may not add up to the whole
   */
  public record ReasonTally(
      String key, String advice, long sockets, long kernelBytes, List<Peer> peers) {}

  /** The bytes of sockets that Ringway does not carry, which are in no total. */
  public static long unseenBytes(List<ReasonTally> reasons) {
    return reasons.stream()
        .filter(reason -> Reason.isUnseen(reason.key()))
        .mapToLong(ReasonTally::kernelBytes)
        .sum();
  }

  /** This reading with further reasons, most bytes first. */
  public Snapshot plus(List<ReasonTally> more) {
    List<ReasonTally> all = new ArrayList<>(reasons);
    all.addAll(more);
    all.sort(Comparator.comparingLong(ReasonTally::kernelBytes).reversed());
    return new Snapshot(process, nanoTime, counters, totals, rows, all);
  }

  public long total(Counter counter) {
    return total(counter.key());
  }

  public long total(String key) {
    return totals.getOrDefault(key, 0L);
  }

  /** Bytes received and sent on all paths, and by the unseen sockets among the reasons. */
  public long trafficBytes() {
    return total(Sum.RX_BYTES.key()) + total(Sum.TX_BYTES.key()) + unseenBytes(reasons);
  }

  /** False for a release that has no switch, since that cannot be off. */
  public boolean isSwitchedOff() {
    return hasSwitch() && total(Counter.ACCELERATION_ENABLED) == 0;
  }

  public boolean hasSwitch() {
    return totals.containsKey(Counter.ACCELERATION_ENABLED.key());
  }

  public long acceleratedBytes() {
    return total(Counter.RX_ACCELERATED_BYTES) + total(Counter.TX_ACCELERATED_BYTES);
  }

  public List<Row> openRows(Scope scope) {
    return rows.stream().filter(row -> row.open() && row.scope() == scope).toList();
  }
}
