package io.ringway.reader.live;

import static java.util.stream.Collectors.toSet;

import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.Scope;
import io.ringway.internal.stats.Sum;
import io.ringway.internal.stats.parser.Peer;
import io.ringway.internal.stats.parser.Row;
import io.ringway.internal.stats.unseen.Survey;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The open sockets to one peer, and their bytes per second both ways.
 *
 * @param reason why those that use the kernel most are on it, or empty if none is held there
 */
record PeerTraffic(String name, long sockets, double rate, double acceleratedRate, String reason) {
  static final String CLOSED = "closed or unlisted sockets";

  /** Busiest first. Sockets that have no row share one entry, so the rates add up to the whole. */
  static List<PeerTraffic> of(Activity activity) {
    List<PeerTraffic> sockets = carried(activity.sample());
    Survey survey = activity.unseen().survey();
    survey
        .sockets()
        .forEach(
            (inode, peer) -> {
              double rate = activity.unseen().rates().getOrDefault(inode, 0.0);
              sockets.add(new PeerTraffic(peer.name(), 1, rate, 0, survey.reason()));
            });
    double rest = activity.trafficRate() - sockets.stream().mapToDouble(PeerTraffic::rate).sum();
    // Less than half a byte is an error of rounding.
    if (rest * activity.sample().seconds() > 0.5) {
      double accelerated =
          activity.acceleratedRate()
              - sockets.stream().mapToDouble(PeerTraffic::acceleratedRate).sum();
      boolean any = accelerated * activity.sample().seconds() > 0.5;
      sockets.add(new PeerTraffic(CLOSED, 0, rest, any ? accelerated : 0, ""));
    }
    sockets.sort(Comparator.comparingDouble(socket -> socket.acceleratedRate - socket.rate));
    Map<String, PeerTraffic> peers = new HashMap<>();
    sockets.forEach(socket -> peers.merge(socket.name, socket, PeerTraffic::plus));
    return peers.values().stream()
        .sorted(
            Comparator.comparingDouble(PeerTraffic::rate)
                .reversed()
                .thenComparing(PeerTraffic::name))
        .toList();
  }

  private static List<PeerTraffic> carried(Sample sample) {
    List<Row> rows = sample.snapshot().openRows(Scope.SOCKET);
    Set<Integer> listening =
        rows.stream().filter(PeerTraffic::listens).map(PeerTraffic::localPort).collect(toSet());
    List<PeerTraffic> sockets = new ArrayList<>();
    for (Row row : rows) {
      int port = localPort(row);
      if (!listens(row) && port != 0) {
        boolean serves =
            row.remote() == null || (row.protocol().equals("tcp") && listening.contains(port));
        sockets.add(
            new PeerTraffic(
                Peer.of(row.protocol(), row.remote(), serves ? port : 0, 1, 0).name(),
                1,
                sample.rate(row, Sum.RX_BYTES.key()) + sample.rate(row, Sum.TX_BYTES.key()),
                sample.rate(row, Counter.RX_ACCELERATED_BYTES.key())
                    + sample.rate(row, Counter.TX_ACCELERATED_BYTES.key()),
                row.reason().equals(Reason.NONE.key()) ? "" : row.reason()));
      }
    }
    return sockets;
  }

  static boolean listens(Row socket) {
    return socket.state().equals("listening");
  }

  private static int localPort(Row socket) {
    InetSocketAddress local = socket.local();
    return local == null ? 0 : local.getPort();
  }

  private PeerTraffic plus(PeerTraffic more) {
    return new PeerTraffic(
        name,
        sockets + more.sockets,
        rate + more.rate,
        acceleratedRate + more.acceleratedRate,
        reason.isEmpty() ? more.reason : reason);
  }
}
