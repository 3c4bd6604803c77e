package io.ringway.internal.stats.writer;

import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.Protocol;
import io.ringway.internal.stats.SocketState;
import io.ringway.internal.stats.report.TrafficTally;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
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

  /** Each open socket that carries traffic, and whether a listener accepted it. */
  private final Map<SocketSlot, Boolean> open = new HashMap<>();

  private final Map<SocketSlot, Integer> listeners = new HashMap<>();
  private final Map<Integer, Integer> listenersByPort = new HashMap<>();
  private boolean partial;

  SocketCensus(Ledger ledger) {
    this.ledger = ledger;
  }

  public Result result() {
    synchronized (ledger) {
      synchronized (carrying) {
        Result result = new Result(traffic.copy(), copy(received), copy(sent), partial);
        open.forEach((socket, accepted) -> fold(socket, accepted, result));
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

  void opened(SocketSlot socket, SocketState state, int localPort) {
    if (state == SocketState.LISTENING) {
      listeners.put(socket, localPort);
      listenersByPort.merge(localPort, 1, Integer::sum);
    } else if (isFull()) {
      partial = true;
    } else {
      boolean accepted = socket.protocol == Protocol.TCP && listenersByPort.containsKey(localPort);
      open.put(socket, accepted);
      tally(traffic, socket, accepted, 0, counter -> 0);
    }
  }

  void closed(SocketSlot socket) {
    Integer port = listeners.remove(socket);
    if (port != null) {
      listenersByPort.computeIfPresent(port, (unused, count) -> count == 1 ? null : count - 1);
    }
    Boolean accepted = open.remove(socket);
    if (accepted != null) {
      fold(socket, accepted, new Result(traffic, received, sent, partial));
    }
  }

  private boolean isFull() {
    return open.size() >= MAX_OPEN_SOCKETS;
  }

  private static void fold(SocketSlot socket, boolean accepted, Result into) {
    tally(into.traffic(), socket, accepted, 1, socket::get);
    if (socket.receivedSizes != null && socket.sentSizes != null) {
      socket.receivedSizes.addTo(into.received());
      socket.sentSizes.addTo(into.sent());
    }
  }

  private static void tally(
      TrafficTally into,
      SocketSlot socket,
      boolean accepted,
      long sockets,
      ToLongFunction<Counter> counts) {
    if (socket.local != null) {
      String protocol = socket.protocol.name().toLowerCase(Locale.ROOT);
      into.add(protocol, socket.local, socket.remote, accepted, sockets, counts);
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
