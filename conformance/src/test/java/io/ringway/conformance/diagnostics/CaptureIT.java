package io.ringway.conformance.diagnostics;

import static io.ringway.conformance.diagnostics.Party.LOOPBACK;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.diagnostics.Party.Ports;
import io.ringway.conformance.diagnostics.Tshark.Followed;
import io.ringway.conformance.harness.Jvm;
import java.io.ByteArrayOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.HexFormat;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("slow")
class CaptureIT {
  @TempDir private Path folder;

  @BeforeAll
  static void requireTshark() {
    Tshark.require();
  }

  @ParameterizedTest
  @CsvSource({"127.0.0.1, 127.0.0.1", "::1, [::1]"})
  void tsharkReassemblesTheVeryBytesAtBothEndsEvenAfterAKill(String host, String shown)
      throws Exception {
    Path name = folder.resolve("%p.pcapng");
    try (Party server = new Party(Party.eager().set("trace.pcap", name));
        Party client = new Party(Party.eager().set("trace.pcap", name))) {
      Ports ports = client.dial(server, host);
      ByteArrayOutputStream requests = new ByteArrayOutputStream();
      ByteArrayOutputStream replies = new ByteArrayOutputStream();
      for (int size : new int[] {1, 325, 65_536, 700_001}) {
        client.tell(server, 0, size);
        requests.writeBytes(Talker.message(size));
        server.tell(client, 0, size + 1);
        replies.writeBytes(Talker.message(size + 1));
      }
      client.ask("close 0");
      server.ask("read 0 1");

      for (Party end : new Party[] {client, server}) {
        end.child.kill();
        Tshark tshark = new Tshark(folder.resolve(end.child.pid() + ".pcapng"));
        Followed stream = tshark.follow(0);
        assertThat(stream.client()).isEqualTo(shown + ":" + ports.client());
        assertThat(stream.server()).isEqualTo(shown + ":" + ports.server());
        assertThat(stream.fromClient()).isEqualTo(requests.toByteArray());
        assertThat(stream.fromServer()).isEqualTo(replies.toByteArray());
        assertThat(tshark.complaints()).isEmpty();
        assertThat(Files.getPosixFilePermissions(tshark.file()))
            .isEqualTo(PosixFilePermissions.fromString("rw-------"));
      }
    }
  }

  @Test
  void datagramsAreWholeAndHaveRealAddressesEvenIfTheProgramTakesAPart() throws Exception {
    Tshark tshark = new Tshark(folder.resolve("udp.pcapng"));
    Jvm capturing = Party.eager().set("trace.pcap", tshark.file()).set("log.payload", 1);
    try (Party receiver = new Party(capturing.set("log.level", "data"));
        Party sender = new Party(Party.eager().set("log.level", "data"))) {
      Ports ports = sender.warmUp(receiver, LOOPBACK, "shm");
      for (int size : new int[] {0, 65_507}) {
        sender.ask("send", LOOPBACK, ports.server(), size);
        assertThat(receiver.number("receive 325")).isEqualTo(Math.min(size, 325));
      }

      String flow =
          "udp shm 127.0.0.1:%d > 127.0.0.1:%d ".formatted(ports.client(), ports.server());
      assertThat(sender.log(" tx " + flow)).last().asString().endsWith(" length=65507");
      assertThat(receiver.log(" length=0"))
          .singleElement()
          .asString()
          .contains(flow)
          .endsWith("=0");
      assertThat(tshark.fields("udp.length > 9", "ip.src", "ip.dst", "udp.payload"))
          .containsExactly(
              "127.0.0.1 127.0.0.1 " + HexFormat.of().formatHex(Talker.message(65_507)));
      assertThat(tshark.complaints()).isEmpty();
    }
  }

  @Test
  @Tag("smoke")
  void aConnectionWithinOneProcessIsCapturedOnce() throws Exception {
    Tshark tshark = new Tshark(folder.resolve("own.pcapng"));
    try (Party both = new Party(Party.eager().set("trace.pcap", tshark.file()))) {
      both.dial(both, LOOPBACK);
      both.ask("write 0 100000");
      both.ask("close 0");
      assertThat(both.number("read 1 200000")).isEqualTo(100_000);
      both.ask("close 1");

      assertThat(tshark.follow(0).fromClient()).isEqualTo(Talker.message(100_000));
      assertThat(tshark.fields("tcp", "tcp.flags"))
          .containsExactly("0x0002", "0x0012", "0x0010", "0x0018", "0x0018", "0x0011", "0x0011");
    }
  }

  @Test
  void theLimitOrASecondWriterCostsOneWarningAndNoTraffic() throws Exception {
    Tshark tshark = new Tshark(folder.resolve("shared.pcapng"));
    try (Party server =
            new Party(
                Party.eager().set("trace.pcap", tshark.file()).set("trace.pcap.limit", "100k"));
        Party client = new Party(Party.eager().set("trace.pcap", tshark.file()))) {
      client.dial(server, LOOPBACK);
      client.tell(server, 0, 50_000);
      client.tell(server, 0, 200_000);
      client.tell(server, 0, 10);

      assertThat(client.log("")).singleElement().asString().contains("another process is writing");
      assertThat(server.log("")).singleElement().asString().endsWith("ringway.trace.pcap.limit");
      assertThat(Files.size(tshark.file())).isLessThanOrEqualTo(100 * 1024);
      assertThat(Arrays.copyOf(tshark.follow(0).fromClient(), 50_000))
          .isEqualTo(Talker.message(50_000));
    }
  }
}
