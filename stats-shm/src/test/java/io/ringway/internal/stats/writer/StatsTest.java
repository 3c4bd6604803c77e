package io.ringway.internal.stats.writer;

import static io.ringway.internal.stats.Samples.LOCAL;
import static io.ringway.internal.stats.Samples.REMOTE;
import static io.ringway.internal.stats.Samples.socket;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.DataPath;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.Samples;
import io.ringway.internal.stats.Scope;
import io.ringway.internal.stats.SocketState;
import io.ringway.internal.stats.Text;
import io.ringway.internal.stats.parser.Row;
import io.ringway.internal.stats.parser.SegmentFile;
import io.ringway.internal.stats.parser.Snapshot;
import io.ringway.internal.stats.parser.Snapshot.ReasonTally;
import io.ringway.internal.stats.parser.StatsFolder;
import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatsTest {
  @Test
  void socketShowsItsLabelsAndSums() throws IOException {
    Stats stats = Stats.inMemory(4);
    SocketSlot socket = socket(stats, Reason.UPGRADING);
    byte[] linkLocal = InetAddress.getByName("fe80::1").getAddress();
    socket.addresses(
        new InetSocketAddress(Inet6Address.getByAddress(null, linkLocal, 3), 65_535), null);
    socket.path(DataPath.SHM);
    socket.reason(Reason.NONE);
    socket.state(SocketState.HALF_CLOSED);
    socket.add(Counter.RX_KERNEL_BYTES, 5);
    socket.add(Counter.RX_ACCELERATED_BYTES, 1L << 40);

    Row row = stats.snapshot().openRows(Scope.SOCKET).get(0);
    assertThat(List.of(row.protocol(), row.state(), row.path(), row.reason()))
        .containsExactly("tcp", "half_closed", "shm", "none");
    assertThat(Text.address(row.local())).isEqualTo("[fe80::1%3]:65535");
    assertThat(row.remote()).isNull();
    assertThat(row.get("rx_bytes")).isEqualTo((1L << 40) + 5);
  }

  @ParameterizedTest
  @CsvSource({
    "UPGRADING, 0, SHORT_CONNECTION",
    "RING_READY, 60, SHORT_CONNECTION",
    "HANDSHAKE_FAILED, 0, SHORT_CONNECTION",
    "HANDSHAKE_FAILED, 1, HANDSHAKE_FAILED",
    "PLAIN_PEER, 0, PLAIN_PEER"
  })
  void upgradeCutOffByACloseCountsAsAShortConnection(Reason last, long seconds, Reason counted) {
    Stats stats = Stats.inMemory(1);
    SocketSlot socket = socket(stats, Reason.SHORT_CONNECTION);
    long before = System.nanoTime();
    socket.reason(last);
    socket.settleReason(seconds == 0 ? before : System.nanoTime() + seconds * 1_000_000_000);
    assertThat(socket.reason).isEqualTo(counted);
  }

  @Test
  void closedSocketIsNeverCountedAsUpgrading() {
    Stats stats = Stats.inMemory(1);
    SocketSlot listed = socket(stats, Reason.UPGRADING);
    SocketSlot unlisted = socket(stats, Reason.UPGRADING);
    stats.heartbeat();
    listed.close();
    unlisted.close();
    assertThat(stats.snapshot().reasons())
        .containsExactly(
            new ReasonTally(
                "short_connection",
                Reason.SHORT_CONNECTION.advice(),
                2,
                0,
                List.of(Samples.peer(2, 0))));
  }

  @Test
  void reusedSlotStartsFromZeroUnderANewId() {
    Stats stats = Stats.inMemory(1);
    SocketSlot first = socket(stats, Reason.PLAIN_PEER);
    first.add(Counter.TX_KERNEL_BYTES, 100);
    first.set(Counter.TX_QUEUED_BYTES, 9);
    long firstId = stats.snapshot().rows().get(0).id();
    first.close();
    SocketSlot second = socket(stats, Reason.REMOTE_PEER);
    assertThat(second.get(Counter.TX_KERNEL_BYTES)).isZero();
    second.set(Counter.TX_KERNEL_BYTES, 7);

    Snapshot snapshot = stats.snapshot();
    assertThat(snapshot.rows().get(0).id()).isNotEqualTo(firstId);
    assertThat(snapshot.rows().get(0).get("tx_bytes")).isEqualTo(7);
    assertThat(snapshot.totals())
        .containsEntry("tx_bytes", 107L)
        .containsEntry("tx_queued_bytes", 0L);
  }

  @Test
  void closedSocketCannotTouchItsSuccessor() {
    Stats stats = Stats.inMemory(1);
    SocketSlot first = socket(stats, Reason.PLAIN_PEER);
    first.close();
    socket(stats, Reason.REMOTE_PEER);
    List<Row> before = stats.snapshot().rows();

    first.close();
    first.path(DataPath.SHM);
    first.reason(Reason.NONE);
    first.state(SocketState.BOUND);
    first.addresses(REMOTE, LOCAL);

    assertThat(stats.snapshot().rows()).hasSize(1).isEqualTo(before);
    assertThat(stats.snapshot().total(Counter.SOCKETS_OPEN)).isOne();
  }

  @Test
  void socketsBeyondTheLimitCountOnceInTotalsAndReasons() {
    Stats stats = Stats.inMemory(2);
    List<SocketSlot> sockets = new ArrayList<>();
    for (int i = 0; i < 5; i++) {
      sockets.add(socket(stats, Reason.SHORT_CONNECTION));
      sockets.get(i).add(Counter.RX_KERNEL_BYTES, 10);
      sockets.get(i).set(Counter.RX_QUEUED_BYTES, 1);
    }
    stats.heartbeat();
    assertThat(stats.snapshot().rows()).hasSize(2);
    assertThat(stats.snapshot().totals())
        .containsAllEntriesOf(
            Map.of("rx_bytes", 50L, "rx_queued_bytes", 5L, "sockets_unlisted", 3L));

    for (SocketSlot socket : sockets) {
      socket.reason(Reason.PLAIN_PEER);
      socket.add(Counter.RX_KERNEL_BYTES, 1);
      socket.close();
    }
    assertThat(stats.snapshot().totals())
        .containsAllEntriesOf(
            Map.of("rx_bytes", 55L, "rx_queued_bytes", 0L, "sockets_unlisted", 0L));
    assertThat(stats.snapshot().reasons())
        .containsExactly(
            new ReasonTally(
                "plain_peer", Reason.PLAIN_PEER.advice(), 5, 55, List.of(Samples.peer(5, 55))));
  }

  @Test
  void outsideReaderSeesNoDipOrDoubleCountWhileSocketsClose(@TempDir Path dir) throws Exception {
    Stats stats = Stats.open(Optional.of(dir), 8, System.err::println);
    SegmentFile file = SegmentFile.open(new StatsFolder(dir).files().get(0));
    int connections = 500_000;
    CompletableFuture<Void> churn =
        CompletableFuture.runAsync(
            () -> {
              SocketSlot[] open = new SocketSlot[12];
              for (int i = 0; i < connections; i++) {
                if (open[i % 12] != null) {
                  open[i % 12].close();
                }
                open[i % 12] = socket(stats, Reason.SHORT_CONNECTION);
                open[i % 12].add(Counter.TX_KERNEL_BYTES, 1);
              }
            });
    long last = 0;
    while (!churn.isDone()) {
      Snapshot snapshot = file.read();
      assertThat(snapshot.total("tx_bytes"))
          .isBetween(last, file.read().total(Counter.SOCKETS_OPENED));
      assertThat(snapshot.rows())
          .allMatch(row -> row.get("tx_bytes") <= 1 && LOCAL.equals(row.local()));
      last = snapshot.total("tx_bytes");
    }
    churn.get();
    stats.close();
    assertThat(file.read().total("tx_bytes")).isEqualTo(connections);
  }

  @Test
  void countingAllocatesNothing() {
    var threads =
        (com.sun.management.ThreadMXBean) java.lang.management.ManagementFactory.getThreadMXBean();
    SocketSlot socket = socket(Stats.inMemory(1), Reason.NONE);
    long before = threads.getCurrentThreadAllocatedBytes();
    for (int i = 0; i < 1_000_000; i++) {
      socket.add(Counter.RX_ACCELERATED_BYTES, 64);
      socket.set(Counter.RX_QUEUED_BYTES, i);
    }
    assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(100_000);
    assertThat(socket.get(Counter.RX_ACCELERATED_BYTES)).isEqualTo(64_000_000);
  }

  @Test
  void longTextIsCutBetweenCharacters() {
    Stats stats = Stats.inMemory(0);
    stats.openPool("€".repeat(100), "ringway.memory.limit");
    assertThat(stats.snapshot().rows().get(0).name()).isEqualTo("€".repeat(15));
  }

  @ParameterizedTest
  @CsvSource({
    "::,[::]:1",
    "::1,[::1]:1",
    "1::,[1::]:1",
    "1:0:0:2:0:0:0:3,[1:0:0:2::3]:1",
    "10:0:2:3:4:5:6:70,[10:0:2:3:4:5:6:70]:1"
  })
  void ipv6AddressesAreWrittenShort(String host, String text) {
    assertThat(Text.address(new InetSocketAddress(host, 1))).isEqualTo(text);
  }
}
