package io.ringway.internal.device.shm.session;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import org.junit.jupiter.api.Test;

/** Every release must derive these same names, or two versions could not meet. */
class RendezvousNameTest {
  @Test
  void bothEndsDeriveOneName() throws Exception {
    InetSocketAddress server = new InetSocketAddress(InetAddress.getLoopbackAddress(), 80);
    InetSocketAddress client =
        new InetSocketAddress(InetAddress.getAllByName("::ffff:127.0.0.2")[0], 40_000);
    String name = "ringway/1/7f000001:80-7f000002:40000";

    assertThat(RendezvousName.of(server, client)).isEqualTo(new RendezvousName(name, true));
    assertThat(RendezvousName.of(client, server)).isEqualTo(new RendezvousName(name, false));
  }
}
