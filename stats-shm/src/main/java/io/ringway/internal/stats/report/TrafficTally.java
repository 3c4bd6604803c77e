package io.ringway.internal.stats.report;

import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.Scope;
import io.ringway.internal.stats.Text;
import io.ringway.internal.stats.parser.Row;
import io.ringway.internal.stats.parser.Snapshot;
import java.net.InetSocketAddress;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Sums sockets by peer and by listening port, in tables of bounded size. Not thread-safe. */
public final class TrafficTally {
  public static final int MAX_ROWS = 1024;

  private record Key(String protocol, String address) {}

  private static final Key OVERFLOW = new Key("", Traffic.OTHERS);

  private final Map<Key, Traffic> peers = new HashMap<>();
  private final Map<Key, Traffic> ports = new HashMap<>();

  /** The open sockets of a snapshot. */
  public static TrafficTally of(Snapshot snapshot) {
    List<Row> sockets = snapshot.openRows(Scope.SOCKET);
    boolean[] listening = new boolean[1 << Short.SIZE];
    for (Row socket : sockets) {
      if (socket.state().equals("listening") && socket.local() != null) {
        listening[socket.local().getPort()] = true;
      }
    }
    TrafficTally tally = new TrafficTally();
    for (Row socket : sockets) {
      InetSocketAddress local = socket.local();
      if (local != null && !socket.state().equals("listening")) {
        boolean accepted = socket.protocol().equals("tcp") && listening[local.getPort()];
        tally.add(socket.protocol(), local, socket.remote(), accepted, 1, socket::get);
      }
    }
    return tally;
  }

  /** The busiest first. */
  public List<Traffic> peers() {
    return rows(peers);
  }

  public List<Traffic> ports() {
    return rows(ports);
  }

  /** With no sockets, this only takes the rows, before later sockets can fill the tables. */
  public void add(
      String protocol,
      InetSocketAddress local,
      @Nullable InetSocketAddress remote,
      boolean accepted,
      long sockets,
      ToLongFunction<Counter> counts) {
    long rxAccelerated = counts.applyAsLong(Counter.RX_ACCELERATED_BYTES);
    long txAccelerated = counts.applyAsLong(Counter.TX_ACCELERATED_BYTES);
    Traffic traffic =
        new Traffic(
            protocol,
            "",
            sockets,
            rxAccelerated + counts.applyAsLong(Counter.RX_KERNEL_BYTES),
            txAccelerated + counts.applyAsLong(Counter.TX_KERNEL_BYTES),
            rxAccelerated + txAccelerated);
    if (remote != null) {
      String peer = Text.address(remote);
      // A client's own port is a matter of chance.
      add(peers, accepted ? peer.substring(0, peer.lastIndexOf(':')) : peer, traffic);
    }
    if (accepted || remote == null) {
      add(ports, Integer.toString(local.getPort()), traffic);
    }
  }

  public TrafficTally copy() {
    TrafficTally copy = new TrafficTally();
    copy.peers.putAll(peers);
    copy.ports.putAll(ports);
    return copy;
  }

  private static void add(Map<Key, Traffic> table, String address, Traffic traffic) {
    Key key = new Key(traffic.protocol(), address);
    if (table.size() >= MAX_ROWS && !table.containsKey(key)) {
      key = OVERFLOW;
    }
    Traffic empty = new Traffic(key.protocol(), key.address(), 0, 0, 0, 0);
    table.put(key, table.getOrDefault(key, empty).plus(traffic));
  }

  private static List<Traffic> rows(Map<Key, Traffic> table) {
    return table.values().stream()
        .filter(row -> row.sockets() > 0)
        .sorted(Comparator.comparingLong(Traffic::bytes).reversed().thenComparing(Traffic::address))
        .toList();
  }
}
