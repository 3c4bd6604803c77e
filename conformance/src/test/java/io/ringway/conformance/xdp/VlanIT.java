package io.ringway.conformance.xdp;

import static io.ringway.conformance.harness.NetworkNamespace.VETH;
import static io.ringway.conformance.xdp.Cable.FAR;
import static io.ringway.conformance.xdp.Cable.NEAR;
import static io.ringway.conformance.xdp.Host.ask;
import static io.ringway.conformance.xdp.Host.tell;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import io.ringway.conformance.harness.Prerequisite;
import io.ringway.conformance.harness.ProcessStats;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.Scope;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A bridge takes the tag out of a frame, and a veth hands it on beside the frame. */
@Tag("slow")
class VlanIT extends BothEnds {
  private static final String UNTAGGED = "";
  private static final String VLAN_5 = "81000005";
  private static final String SERVICE_VLAN_5 = "88a80005";
  private static final String SOURCE_MAC = "020000000005";
  private static final String IPV4 = "0800";
  private static final byte UDP = 17;
  private static final int IP_CHECKSUM = 10;
  private static final int IP_BYTES = 20;
  private static final int UDP_BYTES = 8;

  /** Sends a frame, given in hex, on the interface with the given index. */
  private static final String SEND_FRAME =
      "socket(S, 17, 3, 0) && send(S, pack('H*', $ARGV[1]), 0, pack('S n i x12', 17, 0, $ARGV[0]))"
          + " or die $!";

  @BeforeEach
  void layCable() throws IOException {
    Prerequisite.run("perl", "perl", "-e", "1");
    cable = Cable.lay(1);
  }

  @Test
  void behindABridgeOnlyTheInterfacesOwnDatagramsArrive() throws Exception {
    bridgeTheFarEnd();
    String before = configuration();
    startNear(cable.ringway(Jdk.first()));

    assertOnlyUntaggedArrive("trunk");

    assertThat(reason()).isEqualTo(Reason.XDP_VLAN.key());
    assertThat(near.standardError()).contains("port of a bridge", Reason.XDP_VLAN.advice());
    assertThat(configuration()).isEqualTo(before);
  }

  @Test
  void onAPlainCableTagsStayInTheFrameAndXdpLeavesThemOut() throws Exception {
    String before = configuration();
    startNear(cable.ringway(Jdk.first()));
    awaitXdp(VETH);

    assertOnlyUntaggedArrive(VETH);

    near.kill();
    Await.until("the interface is as it was", () -> configuration().equals(before));
  }

  @Test
  void aBridgeThatComesAndGoesIsFollowed() throws Exception {
    startNear(cable.ringway(Jdk.first()));
    awaitXdp(VETH);

    bridgeTheFarEnd();
    Await.until("XDP has stood aside", () -> reason().equals(Reason.XDP_VLAN.key()));
    assertOnlyUntaggedArrive("trunk");
    assertThat(near.standardError()).containsOnlyOnce("now receives through the kernel");

    far("ip link delete bridge0");
    awaitXdp(VETH);
    assertThat(reason()).isEqualTo(Reason.NONE.key());
  }

  @Test
  void aDeviceOnTheOtherEndKeepsTheInterfaceOnTheKernel() throws Exception {
    far("ip link add upper0 link " + VETH + " type macvlan");
    startNear(cable.ringway(Jdk.first()));

    assertThat(reason()).isEqualTo(Reason.XDP_VLAN.key());
    assertThat(near.standardError()).contains("carries upper0");
  }

  @Test
  void aBridgeThatIsDeclaredUntaggedIsAccelerated() throws Exception {
    bridgeTheFarEnd();
    startNear(cable.ringway(Jdk.first()).set("xdp.untagged", VETH));

    awaitXdp("trunk");

    assertThat(near.standardError()).doesNotContain("kernel");
    send("trunk", VLAN_5, 5);
    assertThat(ask(near, "cut main 100")).as("this bridge does hide tags").isEqualTo("5");
  }

  private void startNear(Jvm jvm) throws Exception {
    near = jvm.start(Host.class);
    tell(near, "bind main", NEAR, 7000);
    stats = ProcessStats.of(near);
  }

  private void bridgeTheFarEnd() throws Exception {
    far("ip link add bridge0 type bridge");
    far("ip link add trunk type veth peer name port");
    far("ip link set port master bridge0 up");
    far("ip link set " + VETH + " master bridge0");
    far("ip link set trunk up");
    far("ip link set bridge0 up");
    Await.until(
        "both ports forward",
        () -> far("bridge link").lines().filter(port -> port.contains("forwarding")).count() == 2);
  }

  private void awaitXdp(String from) throws Exception {
    long before = total(Counter.RX_ACCELERATED_PACKETS);
    Await.until(
        "a datagram is received past the kernel",
        () -> {
          send(from, UNTAGGED, 1);
          assertThat(ask(near, "cut main 100")).isEqualTo("1");
          return total(Counter.RX_ACCELERATED_PACKETS) > before;
        });
  }

  private void assertOnlyUntaggedArrive(String from) throws Exception {
    send(from, VLAN_5, 5);
    send(from, SERVICE_VLAN_5, 6);
    send(from, UNTAGGED, 7);
    assertThat(ask(near, "cut main 100")).isEqualTo("7");
    assertThat(ask(near, "drain main")).isEqualTo("0");
  }

  /** A raw frame, as the kernel may have been built without VLAN devices. */
  private void send(String from, String tag, int payloadBytes) throws IOException {
    String mac = cable.near().run("cat", "/sys/class/net/" + VETH + "/address");
    String frame = mac.strip().replace(":", "") + SOURCE_MAC + tag + IPV4 + packet(payloadBytes);
    String index = far("cat /sys/class/net/" + from + "/ifindex").strip();
    cable.far().run("perl", "-e", SEND_FRAME, index, frame);
  }

  /** IPv4 and UDP in hex, from port 7000 at the far end to port 7000 at the near one. */
  private static String packet(int payloadBytes) throws IOException {
    ByteBuffer packet = ByteBuffer.allocate(IP_BYTES + UDP_BYTES + payloadBytes);
    packet.putChar((char) 0x4500).putChar((char) packet.capacity()).putInt(0);
    packet.put((byte) 64).put(UDP).putChar((char) 0);
    packet.put(InetAddress.getByName(FAR).getAddress());
    packet.put(InetAddress.getByName(NEAR).getAddress());
    packet.putChar((char) 7000).putChar((char) 7000).putChar((char) (UDP_BYTES + payloadBytes));
    int sum = 0;
    for (int at = 0; at < IP_BYTES; at += 2) {
      sum += packet.getChar(at);
    }
    packet.putChar(IP_CHECKSUM, (char) ~(sum % 0xFFFF));
    byte[] bytes = new byte[packet.capacity()];
    packet.get(0, bytes);
    return HexFormat.of().formatHex(bytes);
  }

  private String reason() throws Exception {
    return stats.read().openRows(Scope.SOCKET).get(0).reason();
  }

  private String configuration() throws IOException {
    return cable.near().run("ip", "-details", "link", "show", VETH);
  }

  private String far(String command) throws IOException {
    return cable.far().run(command.split(" "));
  }
}
