package io.ringway.internal.device.shm.arena;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

class OfferTableTest {
  private static final long GENERATION = OfferTable.asGeneration(5);

  private final ByteBuffer memory =
      ByteBuffer.allocateDirect(OfferTable.BYTES).order(ByteOrder.nativeOrder());
  private final OfferTable table = new OfferTable(memory, 0);
  private final OfferTable.Key key = key("127.0.0.1", 1030, 80);

  private static OfferTable.Key key(String client, int clientPort, int serverPort) {
    return new OfferTable.Key(
        new InetSocketAddress(client, clientPort), new InetSocketAddress("127.0.0.2", serverPort));
  }

  @Test
  void anOfferKeepsItsBytes() {
    table.post(key, 9, GENERATION);
    byte[] ends = new byte[38];
    memory.get(3 * 64 + 12, ends);

    assertThat(memory.getLong(3 * 64)).isEqualTo(0x8000_0000_0000_0005L);
    assertThat(memory.getInt(3 * 64 + 8)).isEqualTo(9);
    assertThat(HexFormat.of().formatHex(ends))
        .isEqualTo("0406047f000001" + "00".repeat(12) + "0050047f000002" + "00".repeat(12));
  }

  @Test
  void onlyTheSameConnectionFindsAnOffer() {
    table.post(key, 9, GENERATION);

    assertThat(table.find(key("127.0.0.1", 1030, 80))).isEqualTo(GENERATION);
    assertThat(
            List.of(
                key("127.0.0.3", 1030, 80),
                key("7f00:1::", 1030, 80),
                key("127.0.0.1", 1031, 80),
                key("127.0.0.1", 1030, 81)))
        .allMatch(other -> table.find(other) == OfferTable.NO_OFFER)
        .noneMatch(other -> table.post(other, 11, OfferTable.asGeneration(6)));
  }

  @Test
  void anAcceptedOfferCannotBeWithdrawnUnnoticed() {
    table.post(key, 9, GENERATION);

    assertThat(table.accept(key, GENERATION)).isTrue();
    assertThat(table.find(key)).isEqualTo(OfferTable.NO_OFFER);
    assertThat(table.isAccepted(key)).isTrue();
    assertThat(table.withdraw(key, GENERATION)).isTrue();
  }

  @Test
  void aWithdrawnOfferCannotBeAcceptedEvenIfTheAddressesComeBack() {
    table.post(key, 9, GENERATION);
    assertThat(table.withdraw(key, GENERATION)).isFalse();
    assertThat(table.post(key, 9, OfferTable.asGeneration(6))).isTrue();

    assertThat(table.accept(key, GENERATION)).isFalse();
  }
}
