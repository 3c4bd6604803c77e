package io.ringway.conformance.diagnostics;

import static io.ringway.conformance.diagnostics.Party.LOOPBACK;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.diagnostics.Party.Ports;
import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Command;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import io.ringway.conformance.harness.NetworkNamespace;
import io.ringway.conformance.harness.Prerequisite;
import io.ringway.conformance.harness.ProcessStats;
import io.ringway.internal.stats.Counter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A faulty peer writes completions into a live link, and a stranger knocks at a rendezvous. */
@Tag("slow")
class ErrorsIT {
  private static final String RESET = "Connection reset";

  /** With an RQ of four entries: the ring's header and the RQ, aligned. */
  private static final int CQ_OFFSET = 384;

  /** Too long for inline entries and short enough for one buffer, so it is one completion. */
  private static final int PACKET_BYTES = 1500;

  private static final int SYNDROME_OFFSET = 55;
  private static final int PROTECTION_ERROR = 0x04;
  private static final int FLUSHED = 0x05;

  /** Takes the longest abstract name, connects to the given one, and waits to be turned away. */
  private static final String STRANGER =
      """
      use Socket;
      socket(my $s, AF_UNIX, SOCK_STREAM, 0) or die $!;
      bind($s, pack("S", AF_UNIX) . "\\0\\e[2J\\n" . $ARGV[1]) or die $!;
      connect($s, pack("S", AF_UNIX) . "\\0" . $ARGV[0]) or die $!;
      1 while sysread($s, my $ignored, 64);
      """;

  private static Jvm regular() {
    return Party.eager().set("rq", "regular").set("rq.depth", 4);
  }

  /** Publishes an error entry at a position of the first lap, for the buffer of that position. */
  private static void complete(Party writer, int position, int syndrome) throws Exception {
    String fromSyndromeOn = "%02x00000001%04x00e1".formatted(syndrome, position);
    assertThat(writer.ask("scribble", CQ_OFFSET + 64 * position + SYNDROME_OFFSET, fromSyndromeOn))
        .isEqualTo(Talker.OK);
  }

  @Test
  @Tag("smoke")
  void aFailedCompletionShowsItsSyndromeItsEntryAndItsRequestAndOutlivesAKill() throws Exception {
    try (Party server = new Party(regular().set("log.payload", 16));
        Party client = new Party(regular())) {
      Ports ports = client.dial(server, LOOPBACK);
      assertThat(server.stats("errors")).endsWith("has recorded no errors.");
      for (int i = 0; i < 5; i++) {
        client.tell(server, 0, PACKET_BYTES);
      }
      client.ask("write 0", PACKET_BYTES); // Unread, it keeps the lane from shrinking.
      complete(client, 5, PROTECTION_ERROR);

      assertThat(server.ask("read 0 1")).isEqualTo(RESET);
      server.child.kill();
      String source = "127.0.0.1:" + ports.client();
      long socket = server.errors().get(0).socketId();
      assertThat(server.log(""))
          .containsExactly(
              "Ringway: error local_protection_error on socket %d from %s: the writer reported a failure"
                  .formatted(socket, source),
              "  cqe: index=5 opcode=receive_error owner=1 wqe_counter=5 flow_tag=1 drops=0 syndrome=0x04",
              "  rq[1]: 01 00 00 00");
      assertThat(server.stats("errors").lines().toList().get(1))
          .matches(
              "1 +\\S+Z +%d +127.0.0.1:%d +local_protection_error +%s +the writer .*"
                  .formatted(socket, ports.server(), source));
    }
  }

  @Test
  void anInvalidCompletionNamesAScopedSourceAndShowsPayloadWhenTracingAsks() throws Exception {
    try (NetworkNamespace network = NetworkNamespace.create()) {
      network.run("ip", "address", "add", "fe80::1234:5678:9abc:def0/64", "dev", "lo", "nodad");
      Jvm tracing = regular().set("log.level", "data").set("log.payload", 4);
      try (Party server = new Party(tracing.in(network));
          Party client = new Party(regular().in(network))) {
        Ports ports = client.dial(server, "fe80::1234:5678:9abc:def0%1");
        client.tell(server, 0, PACKET_BYTES);
        client.ask("say 0 41420a43" + "44".repeat(PACKET_BYTES));
        client.ask("scribble", CQ_OFFSET + 64 + 44, "7fffffff");

        assertThat(server.ask("read 0 1")).isEqualTo(RESET);
        assertThat(server.child.standardError())
            .contains("error invalid_packet_length", " length=2147483647\n")
            .contains("\n  payload=\"AB\\x0aC\"...\n");
        assertThat(server.stats("errors", "--format", "json"))
            .hasLineCount(1)
            .contains("\"source\":\"[fe80::1234:5678:9abc:def0%1]:" + ports.client() + "\"");
      }
    }
  }

  @Test
  void aFlushAtTeardownIsNoError() throws Exception {
    try (Party server = new Party(regular());
        Party client = new Party(regular())) {
      client.dial(server, LOOPBACK);
      client.ask("write 0", PACKET_BYTES);
      complete(client, 1, FLUSHED);
      client.ask("close 0");

      assertThat(server.number("read 0", 2 * PACKET_BYTES)).isEqualTo(PACKET_BYTES);
      assertThat(ProcessStats.of(server.child).read().total(Counter.RING_ERROR_COMPLETIONS))
          .isZero();
      assertThat(server.errors()).isEmpty();
      assertThat(server.log("")).isEmpty();
    }
  }

  @Test
  void aBurstOfErrorsIsListedInWholeButLoggedInPart() throws Exception {
    int connections = 14;
    try (Party server = new Party(regular());
        Party client = new Party(regular())) {
      for (int i = 0; i < connections; i++) {
        client.dial(server, LOOPBACK);
        // Left unread, since a lane that is drained soon shrinks and forgets its ring.
        client.ask("write", i, PACKET_BYTES);
      }
      complete(client, 0, PROTECTION_ERROR);
      for (int i = 0; i < connections; i++) {
        assertThat(server.ask("read", i, 1)).isEqualTo(RESET);
      }

      assertThat(server.errors()).hasSize(connections);
      assertThat(server.log("error local_protection_error")).hasSize(10);
    }
  }

  @Test
  void anUntrustedPeerIsListedByItsWholeNameWhichStaysText() throws Exception {
    List<String> asStranger = List.of("setpriv", "--reuid=4242", "perl", "-e");
    Prerequisite.run("perl and the right to change user", with(asStranger, "use Socket"));
    try (Party server = new Party(Party.eager());
        Party client = new Party(Jvm.on(Jdk.first()))) {
      int port = server.number("listen", LOOPBACK);
      int clientPort = client.number("connect", LOOPBACK, port);
      server.ask("accept");
      List<String> ends = List.of("7f000001:" + port, "7f000001:" + clientPort);
      String rendezvous = "ringway/1/" + String.join("-", ends.stream().sorted().toList());
      Await.until(
          "the server waits at " + rendezvous,
          () -> Files.readAllLines(Path.of("/proc/net/unix")).toString().contains(rendezvous));
      String tail = "%0101dZ".formatted(server.child.pid()); // 108 bytes with what precedes it.
      Command.run(with(asStranger, STRANGER, rendezvous, tail));

      assertThat(server.stats("errors").lines().toList().get(1))
          .contains(" untrusted_uid ", " unix:@\\x1b[2J\\x0a" + tail + " ", "uid=4242");
      assertThat(server.log("")).isEmpty();
    }
  }

  private static String[] with(List<String> command, String... more) {
    return Stream.concat(command.stream(), Stream.of(more)).toArray(String[]::new);
  }
}
