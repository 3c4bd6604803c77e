package io.ringway.reader.live;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.Protocol;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.SocketState;
import io.ringway.internal.stats.parser.Peer;
import io.ringway.internal.stats.unseen.Survey;
import io.ringway.internal.stats.writer.Slot;
import io.ringway.internal.stats.writer.SocketSlot;
import io.ringway.reader.output.Terminal;
import io.ringway.reader.source.Failure;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SummaryScreenTest {
  private Program program;

  @BeforeEach
  void start(@TempDir Path dir) throws Failure {
    program = new Program(dir, "com.example.Feed");
  }

  @Test
  void answersEachQuestionInWords() throws Failure {
    SocketSlot fast = program.socket(50_000, 7000, Reason.NONE, 4096);
    program.pool(1 << 20, 4 << 20);
    program.nextSecond();
    fast.add(Counter.RX_ACCELERATED_BYTES, 3072);
    program.socket(50_001, 6379, Reason.PLAIN_PEER, 1024);

    assertThat(screen(program.nextSecond()))
        .containsSubsequence(
            "Traffic 3.0 KiB/s in, 1.0 KiB/s out",
            "Accelerated 75.0% now, 87.5% of 8.0 KiB since the start",
            "Sockets 2 open, 1 accelerated",
            "Loss none",
            "Memory 25.0% of the limit (1.0 MiB of 4.0 MiB), at most 25.0% so far",
            "The rest mainly plain_peer, with 1.0 KiB/s now",
            Reason.PLAIN_PEER.advice(),
            "tcp to 127.0.0.1:7000 1 3.0 KiB/s 100.0% -",
            "tcp to 127.0.0.1:6379 1 1.0 KiB/s 0.0% plain_peer");
  }

  @Test
  void lossThatHasStoppedIsToldFromLossThatGoesOn() throws Failure {
    Slot ring = program.stats.openRing(program.socket(50_000, 7000, Reason.NONE, 1), "regular");
    ring.add(Counter.RING_OUT_OF_BUFFER_DROPS, 30);
    assertThat(screen(program.nextSecond())).contains("Loss 30 dropped datagrams, 30.0/s now");
    assertThat(screen(program.nextSecond())).contains("Loss 30 dropped datagrams, none now");
  }

  @Test
  void processThatIsSwitchedOffSaysHowToBringItBack() throws Failure {
    program.stats.showAcceleration(false);
    assertThat(screen(program.nextSecond()))
        .contains("Accelerated switched off: ringway-stats acceleration on brings it back");

    program.stats.showAcceleration(true);
    assertThat(screen(program.nextSecond())).doesNotContain("switched off");
  }

  @Test
  void refusedMemoryIsNoLoss() throws Failure {
    program.pool(99, 100).add(Counter.POOL_FAILED_REQUESTS, 2);
    assertThat(screen(program.nextSecond()))
        .contains("Loss none", "2 refused requests, 2.0/s now: raise ringway.memory.limit");
  }

  @Test
  void mainReasonIsThatOfTheBytesMovingNow() throws Failure {
    SocketSlot old = program.socket(50_000, 7000, Reason.UPGRADING, 1 << 20);
    program.nextSecond();
    old.reason(Reason.PLAIN_PEER);
    old.add(Counter.TX_KERNEL_BYTES, 1);
    program.socket(50_001, 7001, Reason.SHORT_CONNECTION, 500).close();

    assertThat(screen(program.nextSecond()))
        .contains("mainly short_connection, with 500 B/s now")
        .contains("closed or unlisted sockets - 500 B/s 0.0%");
    assertThat(screen(program.nextSecond()))
        .contains("mainly plain_peer, with 1.0 MiB since the start");
  }

  @Test
  void clientsOfOnePortAreOnePeer() throws Failure {
    program.stats.openSocket(
        Protocol.TCP, SocketState.LISTENING, Program.address(8080), null, Reason.NONE);
    program.socket(8080, 50_000, Reason.NONE, 300);
    program.socket(8080, 50_001, Reason.SHORT_CONNECTION, 100);

    assertThat(screen(program.nextSecond()))
        .contains("3 open, 1 accelerated, 1 listening")
        .contains("tcp from 127.0.0.1 on port 8080 2 400 B/s 75.0% short_connection");
  }

  @Test
  void socketsThatRingwayDoesNotCarryCountEvenAsOneOfThemCloses() throws Failure {
    program.socket(50_000, 7000, Reason.NONE, 100);
    UnseenTraffic unseen =
        UnseenTraffic.first(survey(Map.of(1L, 1000L, 2L, 9000L)), 0)
            .next(survey(Map.of(1L, 1200L, 3L, 100L)), 1_000_000_000);

    assertThat(screen(program.nextSecond(unseen)))
        .contains("and 300 B/s on sockets that Ringway does not carry", "Accelerated 25.0% now")
        .contains("mainly no_agent, with 300 B/s now", "tcp to 127.0.0.1:5432 2 300 B/s 0.0%");
  }

  @Test
  void bytesFromBeforeAFailedSurveyAreNoBurst() {
    UnseenTraffic blind = UnseenTraffic.first(Survey.impossible("no permission"), 0);
    assertThat(blind.next(survey(Map.of(1L, 1000L)), 1).rate()).isZero();
  }

  @Test
  void worstCaseFits80By24WithItsBusiestPeersAndNoLinePassesAnyWidth() throws Failure {
    for (int peer = 1; peer <= 40; peer++) {
      program.socket(50_000 + peer, 7000 + peer, Reason.REMOTE_PEER, (long) peer << 40);
    }
    Slot ring = program.stats.openRing(program.socket(50_000, 7000, Reason.NONE, 1), "regular");
    ring.add(Counter.RING_SOFTWARE_DROPS, 1L << 40);
    ring.add(Counter.RING_LOST_PEERS, 1);
    ring.add(Counter.RING_ERROR_COMPLETIONS, 1);
    program.pool(1023L << 20, 1023L << 20).add(Counter.POOL_FAILED_REQUESTS, 1L << 40);
    Activity activity =
        program.nextSecond(Program.NOTHING_UNSEEN.next(survey(Map.of(1L, 9L)), 1_000_000_000));

    assertThat(lines(activity, 80)).hasSizeLessThan(24);
    assertThat(screen(activity))
        .containsSubsequence("1 lost peer", "remote_peer", " OF 42", ":7040", ":7039", ":7038");
    assertThat(SummaryScreen.lines(activity, "", Terminal.NONE, new Terminal.Size(60, 40)))
        .anyMatch(line -> line.matches("tcp to 127.0.0.1:7040 +40.0 TiB/s"));
    for (int columns = 1; columns <= 120; columns++) {
      int width = columns;
      assertThat(lines(activity, width)).allMatch(line -> line.length() <= width, "" + width);
    }
  }

  private static Survey survey(Map<Long, Long> bytesByInode) {
    Map<Long, Peer> sockets = new HashMap<>();
    bytesByInode.forEach(
        (inode, bytes) -> sockets.put(inode, Peer.of("tcp", Program.address(5432), 0, 1, bytes)));
    return new Survey(Reason.NO_AGENT.key(), Reason.NO_AGENT.advice(), sockets, "");
  }

  private static String screen(Activity activity) {
    return String.join(" ", lines(activity, 80)).replaceAll(" +", " ");
  }

  private static List<String> lines(Activity activity, int columns) {
    return SummaryScreen.lines(activity, "▁█", Terminal.NONE, new Terminal.Size(24, columns));
  }
}
