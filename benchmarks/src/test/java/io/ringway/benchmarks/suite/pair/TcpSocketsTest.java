package io.ringway.benchmarks.suite.pair;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class TcpSocketsTest {
  private static final String LISTING =
      """
      State Recv-Q Send-Q Local Address:Port Peer Address:Port Process
      ESTAB 0 0 127.0.0.1:4000 127.0.0.1:5000 ino:11 sk:1 cgroup:/ <->
      \t cubic rto:204 bytes_sent:70 bytes_acked:71 segs_out:3
      ESTAB 0 0 127.0.0.1:5000 127.0.0.1:4000 ino:12 sk:2 cgroup:/ <->
      \t cubic rto:204 bytes_received:70 segs_out:1
      ESTAB 0 0 127.0.0.1:6000 127.0.0.1:7000 uid:1000 ino:13 sk:3 cgroup:/ <->
      \t cubic rto:204 bytes_received:900 segs_out:1
      """;

  @Test
  void onlyTheProcessesOwnSocketsAreRead() {
    assertThat(TcpSockets.parse(LISTING, Set.of(11L, 12L, 99L)).receivedByInode())
        .containsOnly(entry(11L, 0L), entry(12L, 70L));
  }

  @Test
  void newConnectionCountsFromItsFirstByte() {
    TcpSockets earlier = new TcpSockets(Map.of(11L, 100L));

    assertThat(new TcpSockets(Map.of(11L, 130L, 12L, 5L)).bytesSince(earlier)).isEqualTo(35);
  }

  @Test
  void closedConnectionLeavesNoCountThatCouldPassForRings() {
    TcpSockets earlier = new TcpSockets(Map.of(11L, 100L, 12L, 0L));

    assertThat(new TcpSockets(Map.of(11L, 100L)).bytesSince(earlier)).isNaN();
  }
}
