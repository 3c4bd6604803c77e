package io.ringway.conformance.diagnostics;

import static io.ringway.conformance.diagnostics.Party.LOOPBACK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringway.conformance.diagnostics.Party.Ports;
import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import io.ringway.conformance.harness.NetworkNamespace;
import io.ringway.internal.stats.parser.SegmentFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class TraceIT {
  @Test
  @Tag("smoke")
  void eachMessageHasOneLineWithItsWholeLengthAndNoPayload() throws Exception {
    try (Party server = new Party(Party.eager().set("log.level", "data"));
        Party client = new Party(Party.eager().set("log.level", "data"))) {
      Ports ports = client.dial(server, LOOPBACK);
      // Six of the large ones wrap the ring. Each is there in whole before it is read.
      List<Integer> sizes = List.of(325, 65_536, 65_536, 65_536, 65_536, 65_536, 65_536, 1);
      for (int size : sizes) {
        client.ask("write 0", size);
        client.ask("write 0 0");
        server.ask("read 0", size);
      }
      client.ask("close 0");
      server.ask("read 0 1");

      String flow =
          "tcp shm 127.0.0.1:%d > 127.0.0.1:%d ".formatted(ports.client(), ports.server());
      for (List<String> lines : List.of(client.log(" tx " + flow), server.log(" rx " + flow))) {
        assertThat(lines).hasSize(sizes.size() + 1).last().asString().endsWith(" fin");
        for (int i = 0, offset = 0; i < sizes.size(); offset += sizes.get(i++)) {
          assertThat(lines.get(i)).endsWith(" offset=" + offset + " length=" + sizes.get(i));
        }
      }
      assertThat(client.log(" tx control shm pid=" + server.child.pid()).get(0))
          .contains(" length=64 Hello[process=");
      assertThat(client.log(" rx control ")).anyMatch(line -> line.contains("AddBell[token="));
      assertThat(client.log("malformed")).isEmpty();
      assertThat(server.log("malformed")).isEmpty();
    }
  }

  @Test
  void payloadIsCutAtItsLimitAndStaysText() throws Exception {
    try (Party server = new Party(Party.eager().set("log.level", "data").set("log.payload", 8));
        Party client = new Party(Party.eager().set("log.level", "control"))) {
      client.dial(server, LOOPBACK);
      client.ask("say 0 1b5b324a0a225cff");
      server.ask("read 0 8");
      client.ask("say 0 313233343536373839");
      server.ask("read 0 9");

      List<String> lines = server.log(" rx tcp ");
      assertThat(lines.get(0)).endsWith(" length=8 payload=\"\\x1b[2J\\x0a\\x22\\x5c\\xff\"");
      assertThat(lines.get(1)).endsWith(" length=9 payload=\"12345678\"...");
      assertThat(client.log("")).isNotEmpty().allMatch(line -> line.contains(" control "));
    }
  }

  @Test
  void aProgramThatSendsSystemErrOverASocketIsTracedAndNotDisturbed() throws Exception {
    try (Party server = new Party(Party.eager());
        Party client = new Party(Party.eager().set("log.level", "data"))) {
      client.dial(server, LOOPBACK);
      client.ask("divert 0");
      client.tell(server, 0, 10);
      client.ask("close 0");

      assertThat(server.number("read 0 1")).isZero();
      assertThat(client.log(" tx tcp ").get(0)).endsWith(" offset=0 length=10");
    }
  }

  @Test
  void datagramsOnTheWireHaveTheAddressesOfTheirFrames() throws Exception {
    try (NetworkNamespace here = NetworkNamespace.create();
        NetworkNamespace there = NetworkNamespace.create()) {
      here.connect("10.0.0.1/24", there, "10.0.0.2/24");
      try (Party sender = new Party(onXdp(here));
          Party receiver = new Party(onXdp(there))) {
        Ports ports = sender.warmUp(receiver, "10.0.0.2", "xdp");
        sender.ask("send 10.0.0.2", ports.server(), 325);
        receiver.ask("receive 10");

        String flow =
            "udp xdp 10.0.0.1:%d > 10.0.0.2:%d ".formatted(ports.client(), ports.server());
        assertThat(sender.log(" tx " + flow)).last().asString().endsWith(" length=325");
        assertThat(receiver.log(" rx " + flow)).last().asString().endsWith(" length=325");
      }
    }
  }

  private static Jvm onXdp(NetworkNamespace network) {
    return Party.eager()
        .in(network)
        .set("xdp.interfaces", NetworkNamespace.VETH)
        .set("log.level", "data");
  }

  @Test
  void logLevelSwitchesALiveConnectionOnAndOff() throws Exception {
    try (Party server = new Party(Party.eager());
        Party client = new Party(Party.eager())) {
      client.dial(server, LOOPBACK);
      client.tell(server, 0, 10);
      assertThat(server.stats("log-level")).endsWith("logs at level warn.");
      assertThat(server.stats("log-level", "data")).endsWith("logs at level data.");
      client.tell(server, 0, 20);
      server.stats("log-level", "warn");
      client.tell(server, 0, 30);

      assertThat(server.log(" tcp ")).singleElement().asString().endsWith("offset=10 length=20");
      assertThat(client.log("")).isEmpty();
      assertThat(server.child.statsFolder().toFile().list()).hasSize(1);
      server.child.kill();
      assertThatThrownBy(() -> server.stats("log-level", "data")).hasMessageEndingWith("is dead");
    }
  }

  @Test
  void logLevelLoadsNoNativeCode() throws Exception {
    try (Party idle = new Party(Jvm.on(Jdk.last()).ringway())) {
      idle.ask("listen", LOOPBACK);
      idle.stats("log-level", "data");

      assertThat(idle.log("the log level is now data")).hasSize(1);
      assertThat(Path.of("/proc", "" + idle.child.pid(), "maps")).content().doesNotContain("jffi");
    }
  }

  @Test
  void aProcessHeedsOnlyItsOwnUsersRequestWhichRootCanMake() throws Exception {
    try (Party other = new Party(Party.eager().asUser(4242))) {
      other.ask("listen", LOOPBACK);
      Path draft = Files.writeString(other.child.folder().resolve("draft"), "3");
      Path request = Files.move(draft, Path.of(other.segment() + ".level"));
      Await.until("the request is seen", () -> !Files.exists(request));
      SegmentFile segment = SegmentFile.open(other.segment());
      long beat = segment.process().heartbeatMillis();
      Await.until("it would have acted", () -> segment.process().heartbeatMillis() != beat);
      assertThat(other.stats("log-level")).endsWith("logs at level warn.");

      assertThat(other.stats("log-level", "data")).endsWith("logs at level data.");
    }
  }
}
