package io.ringway.internal.device.ucx;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.InetSocketAddress;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.UUID;
import javax.crypto.Mac;
import org.junit.jupiter.api.Test;

class GreetingTest {
  private static final InetSocketAddress FROM = new InetSocketAddress("10.0.0.1", 7000);
  private static final InetSocketAddress TO = new InetSocketAddress("10.0.0.2", 40_000);

  private final Mac mac = Greeting.macOf("one secret".getBytes(UTF_8));
  private final Greeting greeting =
      new Greeting(true, new UUID(1, 2), new UUID(3, 4), 5, 0x600, new byte[] {7, 8});
  private final byte[] sealed = greeting.seal(mac, FROM, TO).array();

  @Test
  void theLayoutIsPinnedAndReadsBack() throws Exception {
    assertThat(HexFormat.of().formatHex(sealed, 0, sealed.length - 32))
        .isEqualTo(
            "52574642" + "00000003" + "01" + "%016x".repeat(6) + "0708", 1, 2, 3, 4, 5, 0x600);
    assertThat(Greeting.open(sealed, mac, FROM, TO)).usingRecursiveComparison().isEqualTo(greeting);
  }

  @Test
  void anotherSecretIsRejected() {
    assertRejected(sealed, Greeting.macOf("another".getBytes(UTF_8)), FROM, TO, "wrong_secret");
  }

  @Test
  void aGreetingCannotBeReflectedOrMovedToAnotherConnection() {
    assertRejected(sealed, mac, TO, FROM, "wrong_secret");
    assertRejected(sealed, mac, FROM, new InetSocketAddress("10.0.0.2", 40_001), "wrong_secret");
    assertRejected(sealed, mac, new InetSocketAddress("10.0.0.3", 7000), TO, "wrong_secret");
  }

  @Test
  void everyChangedByteAndEveryTruncationIsRejected() {
    for (int i = 0; i < sealed.length; i++) {
      byte[] changed = sealed.clone();
      changed[i] ^= 1;
      assertRejected(changed, mac, FROM, TO, i < 4 ? "unanswered" : i < 8 ? "version" : "secret");
      assertRejected(Arrays.copyOf(sealed, i), mac, FROM, TO, i < 8 ? "unanswered" : "secret");
    }
  }

  private static void assertRejected(
      byte[] datagram, Mac mac, InetSocketAddress from, InetSocketAddress to, String reason) {
    assertThatThrownBy(() -> Greeting.open(datagram, mac, from, to))
        .isInstanceOf(Greeting.Rejected.class)
        .hasMessageEndingWith(reason);
  }
}
