package io.ringway.internal.device.shm.session;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringway.internal.Fuzzing;
import io.ringway.internal.device.shm.arena.LaneShape;
import io.ringway.internal.device.shm.session.ControlMessage.Accept;
import io.ringway.internal.device.shm.session.ControlMessage.AddBell;
import io.ringway.internal.device.shm.session.ControlMessage.Ask;
import io.ringway.internal.device.shm.session.ControlMessage.ForeignHello;
import io.ringway.internal.device.shm.session.ControlMessage.Found;
import io.ringway.internal.device.shm.session.ControlMessage.Heard;
import io.ringway.internal.device.shm.session.ControlMessage.Hello;
import io.ringway.internal.device.shm.session.ControlMessage.Offer;
import io.ringway.internal.device.shm.session.ControlMessage.OpenSession;
import io.ringway.internal.device.shm.session.ControlMessage.Proof;
import io.ringway.internal.device.shm.session.ControlMessage.Refuse;
import io.ringway.internal.device.shm.session.ControlMessage.RemoveBell;
import io.ringway.internal.device.shm.session.ControlMessage.Satisfied;
import io.ringway.internal.device.shm.session.ControlMessage.UseSession;
import io.ringway.internal.device.shm.stream.ControlFuzzTarget;
import io.ringway.internal.ring.RingGeometry;
import io.ringway.internal.spi.Fingerprint;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A change to these bytes needs a new {@link ControlCodec#VERSION}. */
class ControlCodecTest {
  private static final LaneShape SHAPE = new LaneShape(new RingGeometry(64, 512, 8, 256), 4 << 20);
  private static final String SHAPE_HEX = "00000040 00000200 00000008 00000100 00400000";
  private static final Fingerprint FINGERPRINT =
      new Fingerprint(new InetSocketAddress("10.0.0.1", 80), 1, 2, 3, 4, 0);
  private static final String FINGERPRINT_HEX =
      "0050 04 0a000001 00000001 00000002 00000003 00000004";
  private static final String PROCESS_HEX = "0000000000000001 0000000000000002";
  private static final Map<ControlMessage, String> SAMPLES =
      Map.ofEntries(
          entry(
              new Hello(new UUID(1, 2), 3, true, false, SHAPE, 7),
              "52574159 00000005"
                  + PROCESS_HEX
                  + "0000000000000003 00000001"
                  + SHAPE_HEX
                  + "0000000000000007"),
          entry(
              new Hello(new UUID(1, 2), 3, false, true, SHAPE, 0),
              "52574159 00000005" + PROCESS_HEX + "0000000000000003 00000002" + SHAPE_HEX),
          entry(new ForeignHello(9), "52574159 00000009"),
          entry(new OpenSession(SHAPE), "00000002" + SHAPE_HEX),
          entry(new UseSession(), "00000003"),
          entry(new Offer(3, 5, SHAPE), "00000004 0000000000000003 00000005" + SHAPE_HEX),
          entry(new Accept(3, 5, 7), "00000005 0000000000000003 00000005 0000000000000007"),
          entry(new Refuse(3, Refusal.MEMORY), "00000006 0000000000000003 00000004"),
          entry(new AddBell(1025), "00000007 00000401"),
          entry(new RemoveBell(1025), "00000008 00000401"),
          entry(new Proof(), "0000000a"),
          entry(new Satisfied(), "0000000b"),
          entry(
              new Ask(new UUID(1, 2), FINGERPRINT, true),
              "0000000c 00000005" + PROCESS_HEX + FINGERPRINT_HEX + "01"),
          entry(
              new Found(FINGERPRINT, new InetSocketAddress("10.0.0.2", 81), 5),
              "0000000d" + FINGERPRINT_HEX + "0051 04 0a000002 0005"),
          entry(new Heard(6), "0000000e 0000000000000006"));

  @Test
  void everyMessageKeepsItsBytes() throws Exception {
    for (ControlMessage message : SAMPLES.keySet()) {
      ByteBuffer bytes = bytes(SAMPLES.get(message));
      assertThat(ControlCodec.encode(message)).as("%s", message).isEqualTo(bytes);
      assertThat(ControlCodec.decode(bytes)).isEqualTo(message);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "1, FAILED",
    "2, UNTRUSTED",
    "3, VERSION",
    "4, MEMORY",
    "5, DESCRIPTORS",
    "6, BUSY",
    "9, UNPROVEN",
    "10, NOT_YET",
    "11, SWITCHED_OFF",
    "99, FAILED"
  })
  void refusalsKeepTheirCodes(int code, Refusal refusal) {
    assertThat(Refusal.ofCode(code)).isEqualTo(refusal);
  }

  @ParameterizedTest
  @CsvSource({
    "00000000, unknown message type 0",
    "00000005 0000000000000003 00010000, impossible slot 65536",
    "00000005 0000000000000003 ffffffff, impossible slot -1",
    "00000007 00000001, impossible bell token 1",
    "00000004 0000000000000003 00000005 00000041, stride size 65",
    "00000004 0000000000000003 00000005 00008000 00002000 00010000 00000100, over 256 MiB",
    "00000004 0000000000000003 00000005 00000040 00000200 00000008 00000100 80000000, backlog size"
  })
  void nonsenseIsRefusedByName(String hex, String cause) {
    assertThatThrownBy(() -> ControlCodec.decode(bytes(hex)))
        .isInstanceOf(ProtocolException.class)
        .hasMessageContaining(cause);
  }

  @Test
  @Tag("slow")
  void fuzzingFindsNoOtherFailureThanANamedOne(@TempDir Path folder) throws Exception {
    Fuzzing.run(ControlFuzzTarget.class, ControlCodec.class, 64, folder);
  }

  private static ByteBuffer bytes(String hex) {
    return ByteBuffer.allocate(64).put(HexFormat.of().parseHex(hex.replace(" ", ""))).clear();
  }
}
