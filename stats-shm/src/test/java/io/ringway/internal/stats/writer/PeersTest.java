package io.ringway.internal.stats.writer;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.Protocol;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.SocketState;
import io.ringway.internal.stats.format.Layout.PortsRecord;
import io.ringway.internal.stats.parser.Carried;
import io.ringway.internal.stats.parser.Peer;
import io.ringway.internal.stats.parser.Snapshot.ReasonTally;
import io.ringway.internal.stats.report.ExitReport;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PeersTest {
  private final Stats stats = Stats.inMemory(4);

  @Test
  void openAndClosedSocketsAddUpByPeerLargestFirst() {
    connection(50_000, 5432, 10).close();
    connection(50_001, 6379, 25).close();
    connection(50_002, 5432, 20);
    assertThat(reason().peers())
        .containsExactly(
            new Peer("tcp", "127.0.0.1:5432", 0, 2, 30),
            new Peer("tcp", "127.0.0.1:6379", 0, 1, 25));
  }

  @Test
  void acceptedSocketsCountUnderTheirPortAfterTheListenerHasGone() {
    SocketSlot listener =
        stats.openSocket(Protocol.TCP, SocketState.LISTENING, loopback(80), null, Reason.NONE);
    connection(80, 50_000, 1).close();
    connection(80, 50_001, 2);
    listener.close();
    connection(80, 9000, 1);
    assertThat(ExitReport.peers(reason()))
        .containsExactly(
            "3 B in 2 sockets, tcp from 127.0.0.1 on port 80",
            "1 B in 1 socket, tcp to 127.0.0.1:9000");
  }

  @Test
  void unconnectedDatagramSocketsCountUnderTheirPort() {
    stats.openSocket(Protocol.UDP, SocketState.BOUND, loopback(53), null, Reason.MULTICAST).close();
    assertThat(ExitReport.peers(reason())).containsExactly("0 B in 1 socket, udp on port 53");
  }

  @Test
  void largePeerDisplacesASmallOneFromAFullTable() {
    for (int port = 1; port <= 2 * PeerTable.ENTRIES; port++) {
      connection(50_000, port, 1).close();
    }
    connection(50_000, 9000, 1000).close();
    assertThat(ExitReport.peers(reason()))
        .hasSize(11)
        .startsWith("1000 B in 1 socket, tcp to 127.0.0.1:9000")
        .endsWith("503 B in 503 sockets, not listed");
  }

  @Test
  void portsOutlastTheirConnectionAndNeedNoSlot() throws IOException {
    IntStream.rangeClosed(1, 10).forEach(port -> connection(port, 80, 0));
    connection(11, 80, 0).close();
    for (int i = 1; i < PortsRecord.CLOSED_KEPT; i++) {
      connection(1000 + i, 81, 0).close();
    }
    connection(12, 80, 0);
    Carried carried = stats.carried();
    assertThat(IntStream.rangeClosed(1, 12)).allMatch(port -> carried.has(port, 80));
    assertThat(carried.has(80, 1)).isFalse();
  }

  @Test
  void churnReusesOnlyTheEntriesOfClosedConnections() throws IOException {
    connection(1, 80, 0);
    assertThat(stats.carried().mayHaveForgotten()).isFalse();
    for (int port = 2; port < 40_000; port++) {
      connection(port, 80, 0).close();
    }
    Carried carried = stats.carried();
    assertThat(List.of(carried.has(1, 80), carried.has(2, 80), carried.has(39_999, 80)))
        .containsExactly(true, false, true);
    assertThat(carried.mayHaveForgotten()).isTrue();
    assertThat(carried.gap()).isEmpty();
  }

  @Test
  void tableThatOverflowsSaysSo() throws IOException {
    IntStream.rangeClosed(1, 17_000).forEach(port -> connection(port, 80, 0));
    assertThat(stats.carried().gap()).contains("no room");
  }

  private ReasonTally reason() {
    return stats.snapshot().reasons().get(0);
  }

  private SocketSlot connection(int local, int remote, long bytes) {
    SocketSlot socket =
        stats.openSocket(
            Protocol.TCP,
            SocketState.CONNECTED,
            loopback(local),
            loopback(remote),
            Reason.PLAIN_PEER);
    socket.add(Counter.TX_KERNEL_BYTES, bytes);
    return socket;
  }

  private static InetSocketAddress loopback(int port) {
    return new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
  }
}
