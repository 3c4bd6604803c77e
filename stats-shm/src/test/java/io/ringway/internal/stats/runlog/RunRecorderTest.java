package io.ringway.internal.stats.runlog;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.Protocol;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.SocketState;
import io.ringway.internal.stats.report.Traffic;
import io.ringway.internal.stats.report.TrafficTally;
import io.ringway.internal.stats.runlog.RunLog.Interval;
import io.ringway.internal.stats.writer.SocketCensus;
import io.ringway.internal.stats.writer.SocketSlot;
import io.ringway.internal.stats.writer.Stats;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import org.junit.jupiter.api.Test;

class RunRecorderTest {
  private final Stats stats = Stats.inMemory(2);
  private final RunRecorder recorder = new RunRecorder(stats);

  @Test
  void acceptedSocketsCountByHostAndPortAndOthersByTheirServer() {
    SocketSlot listener = open(Protocol.TCP, SocketState.LISTENING, 7000, null);
    receive(connect(7000, 41000), 10).close();
    SocketSlot outlivesListener = receive(connect(7000, 41001), 20);
    listener.close();
    receive(outlivesListener, 1);
    receive(connect(7000, 5432), 400);
    receive(open(Protocol.UDP, SocketState.BOUND, 53, null), 5);

    RunLog log = finish();
    assertThat(log.peers())
        .containsExactly(
            new Traffic("tcp", "127.0.0.1:5432", 1, 400, 0, 400),
            new Traffic("tcp", "127.0.0.1", 2, 31, 0, 31));
    assertThat(log.ports())
        .containsExactly(
            new Traffic("tcp", "7000", 2, 31, 0, 31), new Traffic("udp", "53", 1, 5, 0, 5));
    assertThat(log.partial()).isEmpty();
  }

  @Test
  void fullTableIsPartialYetKeepsEveryByteAndItsEarlyPeers() {
    receive(connect(40000, 9000), 1_000_000);
    for (int port = 1; port <= 2000; port++) {
      receive(connect(40001, port), 1).close();
    }
    RunLog log = finish();
    assertThat(log.partial()).containsExactly(Region.PEERS);
    assertThat(log.peers()).hasSize(TrafficTally.MAX_ROWS + 1);
    assertThat(log.peers().get(0).address()).isEqualTo("127.0.0.1:9000");
    assertThat(log.peers().stream().mapToLong(Traffic::bytes).sum()).isEqualTo(1_002_000);
  }

  @Test
  void socketsBeyondTheLimitCountInTheTotalsAlone() {
    for (int i = 0; i <= SocketCensus.MAX_OPEN_SOCKETS; i++) {
      receive(connect(40000, 80), 1);
    }
    RunLog log = finish();
    assertThat(log.partial()).containsExactly(Region.PEERS, Region.PORTS, Region.MESSAGE_SIZES);
    assertThat(log.total("rx_bytes")).isEqualTo(SocketCensus.MAX_OPEN_SOCKETS + 1);
    assertThat(log.peers().get(0).sockets()).isEqualTo(SocketCensus.MAX_OPEN_SOCKETS);
  }

  @Test
  void sizesEqualThoseOfAnHdrHistogramThroughCarriesAndCloses() {
    Histogram expected = new Histogram(Integer.MAX_VALUE, 1);
    SocketSlot closed = connect(40000, 80);
    SocketSlot open = connect(40001, 80);
    for (long size = 0; size <= Integer.MAX_VALUE; size += 1 + size / 40) {
      closed.recordSent(size);
      expected.recordValue(size);
    }
    for (int i = 0; i < 200_000; i++) {
      open.recordSent(64);
      expected.recordValue(64);
    }
    open.recordSent(1L << 40);
    expected.recordValue(Integer.MAX_VALUE);
    closed.close();
    assertThat(finish().messageSizes().get(0).histogram().getTotalCount()).isZero();
    assertThat(finish().messageSizes().get(1).histogram()).isEqualTo(expected);
  }

  @Test
  void sizesLoseNoCarryWhileTheProgramIsStillSending() {
    List<SocketSlot> sockets = Stream.generate(() -> connect(40000, 80)).limit(200).toList();
    AtomicLong sent = new AtomicLong();
    AtomicBoolean stop = new AtomicBoolean();
    CompletableFuture<Void> sender =
        CompletableFuture.runAsync(
            () -> {
              while (!stop.get()) {
                sockets.get(0).recordSent(64);
                sent.incrementAndGet();
              }
            });
    try {
      for (int i = 0; i < 100; i++) {
        long before = sent.get();
        long logged = finish().messageSizes().get(1).histogram().getTotalCount();
        assertThat(logged).isBetween(before, sent.get() + 1);
      }
    } finally {
      stop.set(true);
      sender.join();
    }
  }

  @Test
  void timelineFollowsOpenAndClosedSockets() {
    receive(connect(40000, 80), 7).close();
    SocketSlot socket = receive(connect(40001, 80), 3);
    recorder.tick();
    receive(socket, 5);
    recorder.tick();
    recorder.tick();
    assertThat(finish().timeline().stream().map(interval -> interval.changes().get("rx_bytes")))
        .startsWith(10L, 5L);
  }

  @Test
  void timelineOfAMonthIsBoundedEvenAndLosesNothing() {
    Timeline timeline = new Timeline();
    long seconds = 30 * 86_400;
    for (long second = 1; second <= seconds; second++) {
      if (timeline.tick()) {
        timeline.add(second * 1000, Map.of("bytes", second * 50));
      }
    }
    List<Interval> intervals = timeline.until(seconds * 1000, Map.of("bytes", seconds * 50));
    assertThat(intervals)
        .hasSizeBetween(Timeline.MAX_INTERVALS / 2, Timeline.MAX_INTERVALS)
        .allMatch(interval -> interval.rate("bytes") == 50);
    assertThat(intervals.subList(0, intervals.size() - 1))
        .extracting(Interval::millis)
        .containsOnly(16_384_000L);
    assertThat(intervals.stream().mapToLong(Interval::millis).sum()).isEqualTo(seconds * 1000);
  }

  private RunLog finish() {
    return recorder.finish(Map.of(), Set.of());
  }

  private SocketSlot connect(int localPort, int remotePort) {
    return open(Protocol.TCP, SocketState.CONNECTED, localPort, loopback(remotePort));
  }

  private SocketSlot open(Protocol protocol, SocketState state, int port, InetSocketAddress peer) {
    return stats.openSocket(protocol, state, loopback(port), peer, Reason.NONE);
  }

  private static SocketSlot receive(SocketSlot socket, long bytes) {
    socket.add(Counter.RX_ACCELERATED_BYTES, bytes);
    socket.recordReceived(bytes);
    return socket;
  }

  private static InetSocketAddress loopback(int port) {
    return new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
  }
}
