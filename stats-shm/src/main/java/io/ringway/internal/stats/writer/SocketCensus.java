package io.ringway.internal.stats.writer;

import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.report.TrafficTally;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * What the run log keeps of sockets and the segment does not: who they talked to, also after they
 * have closed, and in messages of what size. Guarded by the ledger.
 */
public final class SocketCensus {
  public static final int MAX_OPEN_SOCKETS = 16_384;

  /**
   * All sockets so far. Sizes are counts by the buckets of {@link SizeCounts}.
   *
   * @param partial whether sockets were left out because too many were open at once
   */
  public record Result(
      TrafficTally traffic, AtomicLongArray received, AtomicLongArray sent, boolean partial) {}

  private final Ledger ledger;
  private final TrafficTally traffic = new TrafficTally();
  private final AtomicLongArray received = new AtomicLongArray(SizeCounts.BUCKETS);
  private final AtomicLongArray sent = new AtomicLongArray(SizeCounts.BUCKETS);

  /** Not the ledger, so that a data path never waits for a connect or a close. */
  private final Object carrying = new Object();

  /** Each open socket that carries traffic. */
  private final Set<SocketSlot> open = new HashSet<>();

  private boolean partial;

  SocketCensus(Ledger ledger) {
    this.ledger = ledger;
  }

  public Result result() {
    synchronized (ledger) {
      synchronized (carrying) {
        Result result = new Result(traffic.copy(), copy(received), copy(sent), partial);
        open.forEach(socket -> fold(socket, result));
        return result;
      }
    }
  }

  @Nullable SizeCounts newReceivedSizes() {
    return isFull() ? null : new SizeCounts(received, carrying);
  }

  @Nullable SizeCounts newSentSizes() {
    return isFull() ? null : new SizeCounts(sent, carrying);
  }

  void opened(SocketSlot socket) {
    if (socket.listening) {
      return;
    }
    if (isFull()) {
      partial = true;
    } else {
      open.add(socket);
      tally(traffic, socket, 0, counter -> 0);
    }
  }

  void closed(SocketSlot socket) {
    if (open.remove(socket)) {
      fold(socket, new Result(traffic, received, sent, partial));
    }
  }

  private boolean isFull() {
    return open.size() >= MAX_OPEN_SOCKETS;
  }

  private static void fold(SocketSlot socket, Result into) {
    tally(into.traffic(), socket, 1, socket::get);
    if (socket.receivedSizes != null && socket.sentSizes != null) {
      socket.receivedSizes.addTo(into.received());
      socket.sentSizes.addTo(into.sent());
    }
  }

  private static void tally(
      TrafficTally into, SocketSlot socket, long sockets, ToLongFunction<Counter> counts) {
    if (socket.local != null) {
      String protocol = socket.protocol.name().toLowerCase(Locale.ROOT);
      into.add(protocol, socket.local, socket.remote, socket.accepted, sockets, counts);
    }
  }

  private static AtomicLongArray copy(AtomicLongArray counts) {
    AtomicLongArray copy = new AtomicLongArray(counts.length());
    for (int i = 0; i < counts.length(); i++) {
      copy.set(i, counts.get(i));
    }
    return copy;
  }
}
