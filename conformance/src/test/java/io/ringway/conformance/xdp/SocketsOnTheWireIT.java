package io.ringway.conformance.xdp;

import static io.ringway.conformance.harness.NetworkNamespace.VETH;
import static io.ringway.conformance.xdp.Cable.FAR;
import static io.ringway.conformance.xdp.Cable.NEAR;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Jars;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.ProcessStats;
import io.ringway.internal.stats.Counter;
import java.io.IOException;
import java.io.OutputStream;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.net.MulticastSocket;
import java.net.NetworkInterface;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** With the agent, the sockets of {@code java.net} take XDP as channels do. */
@Tag("slow")
class SocketsOnTheWireIT extends BothEnds {
  private static final int ROUNDS = 20;

  @Test
  void unicastAndGroupsReachAnInterruptedThreadPastTheKernel() throws Exception {
    cable = Cable.lay(1);
    far = cable.startKernelPeer();
    near = cable.ringway(Jdk.last()).option("-javaagent:" + Jars.ringway()).start(Listener.class);
    assertThat(near.nextLine()).isEqualTo("ready");
    stats = ProcessStats.of(near);
    assertThat(far.ask("bind main " + FAR + " 7000")).isEqualTo("ok");
    assertThat(far.ask("multicast main")).isEqualTo("ok");

    for (int i = 0; i < ROUNDS; i++) {
      for (String target : new String[] {NEAR + " 7000", GROUP + " 7001"}) {
        assertThat(far.ask("send main " + target + " 1 8")).isEqualTo("ok");
        assertThat(near.nextLine()).isEqualTo("8 /" + FAR + ":7000");
      }
    }
    assertThat(total(Counter.RX_ACCELERATED_PACKETS)).isEqualTo(2 * ROUNDS);
    assertThat(cable.kernelCount("InDatagrams")).isZero();
  }

  /** Receives on a socket and from a group in turn, and prints what came. */
  public static final class Listener {
    private Listener() {}

    public static void main(String[] arguments) throws IOException {
      try (DatagramSocket unicast = new DatagramSocket(7000);
          MulticastSocket member = new MulticastSocket(7001)) {
        member.joinGroup(new InetSocketAddress(GROUP, 0), NetworkInterface.getByName(VETH));
        System.out.println("ready");
        Thread.currentThread().interrupt();
        for (int i = 0; i < 2 * ROUNDS; i++) {
          DatagramPacket packet = new DatagramPacket(new byte[64], 64);
          (i % 2 == 0 ? unicast : member).receive(packet);
          System.out.println(packet.getLength() + " " + packet.getSocketAddress());
        }
        System.in.transferTo(OutputStream.nullOutputStream());
      }
    }
  }
}
