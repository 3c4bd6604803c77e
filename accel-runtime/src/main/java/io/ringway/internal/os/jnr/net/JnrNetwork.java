package io.ringway.internal.os.jnr.net;

import static io.ringway.internal.os.jnr.Native.C;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.ringway.internal.os.Network;
import io.ringway.internal.os.jnr.Block;
import io.ringway.internal.os.jnr.Native;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@link Network} through rtnetlink and the ethtool ioctl. */
public final class JnrNetwork implements Network {
  private static final byte AF_INET = 2;
  private static final int MAC_BYTES = 6;

  private static final short RTM_GETLINK = 18;
  private static final int LINK_TYPE = 2;
  private static final int LINK_INDEX = 4;
  private static final int LINK_FLAGS = 8;
  private static final int IFF_UP = 1;
  private static final int IPPROTO_IP = 0;
  private static final int IP_MULTICAST_IF = 32;
  private static final int LINK_BYTES = 16;
  private static final int ARPHRD_ETHER = 1;
  private static final int IFLA_ADDRESS = 1;
  private static final int IFLA_IFNAME = 3;
  private static final int IFLA_MTU = 4;
  private static final int IFLA_LINKINFO = 18;
  private static final int IFLA_INFO_KIND = 1;
  private static final int IFLA_XDP = 43;
  private static final int IFLA_XDP_ATTACHED = 2;

  private static final short RTM_GETROUTE = 26;
  private static final int ROUTE_TYPE = 7;
  private static final int ROUTE_FLAGS = 8;
  private static final int ROUTE_BYTES = 12;
  private static final int RTN_UNICAST = 1;
  private static final int RTN_MULTICAST = 5;
  private static final int RTCF_LOCAL = 0x8000_0000;
  private static final int RTA_DST = 1;
  private static final int RTA_SRC = 2;
  private static final int RTA_OIF = 4;
  private static final int RTA_GATEWAY = 5;
  private static final int RTA_PREFSRC = 7;
  private static final int RTA_VIA = 18;
  private static final int RTA_ENCAP = 22;

  private static final short RTM_GETNEIGH = 30;
  private static final int NEIGHBOUR_STATE = 8;
  private static final int NEIGHBOUR_BYTES = 12;
  private static final int NDA_DST = 1;
  private static final int NDA_LLADDR = 2;

  /** NUD_REACHABLE, NUD_DELAY, NUD_PROBE, NUD_NOARP and NUD_PERMANENT. */
  private static final int USABLE_STATES = 0x02 | 0x08 | 0x10 | 0x40 | 0x80;

  private static final int SIOCETHTOOL = 0x8946;
  private static final int ETHTOOL_GCHANNELS = 0x3C;
  private static final int CHANNELS_RX = 20;
  private static final int CHANNELS_COMBINED = 32;
  private static final int CHANNELS_BYTES = 36;
  private static final int IFREQ_DATA = 16;
  private static final int IFREQ_BYTES = 40;

  private final Netlink netlink;

  public JnrNetwork() throws IOException {
    netlink = new Netlink();
  }

  @Override
  public synchronized @Nullable Nic find(String name) throws IOException {
    ByteBuffer request = Netlink.request(RTM_GETLINK).put(new byte[LINK_BYTES]);
    Netlink.addAttribute(request, IFLA_IFNAME, terminated(name));
    ByteBuffer link = netlink.ask(request);
    if (link == null) {
      return null;
    }
    Map<Integer, ByteBuffer> attributes = Netlink.attributes(link, LINK_BYTES);
    ByteBuffer kind = nested(attributes.get(IFLA_LINKINFO), IFLA_INFO_KIND);
    ByteBuffer attached = nested(attributes.get(IFLA_XDP), IFLA_XDP_ATTACHED);
    return new Nic(
        name,
        link.getInt(LINK_INDEX),
        link.getShort(LINK_TYPE) == ARPHRD_ETHER ? mac(attributes.get(IFLA_ADDRESS)) : UNKNOWN_MAC,
        number(attributes.get(IFLA_MTU)),
        receiveQueues(name),
        (link.getInt(LINK_FLAGS) & IFF_UP) != 0,
        ByteBuffer.wrap(terminated("veth")).equals(kind),
        attached != null && attached.get(0) != 0);
  }

  /** Netlink gives the queues allocated, not those in use. A driver that will not say has one. */
  private int receiveQueues(String name) throws IOException {
    try (Block channels = Block.of(CHANNELS_BYTES)) {
      ByteBuffer counts = channels.bytes().putInt(ETHTOOL_GCHANNELS);
      ByteBuffer request = Block.struct(IFREQ_BYTES).put(terminated(name));
      C.ioctl(
          netlink.fd(),
          SIOCETHTOOL,
          Block.arrayOf(request.putLong(IFREQ_DATA, channels.address())));
      return Math.max(1, counts.getInt(CHANNELS_RX) + counts.getInt(CHANNELS_COMBINED));
    }
  }

  @Override
  public synchronized @Nullable Route route(
      int destination, int source, int interfaceIndex, int tos) throws IOException {
    ByteBuffer request = Netlink.request(RTM_GETROUTE).put(AF_INET);
    request.put((byte) Integer.SIZE).put((byte) Integer.SIZE).put((byte) tos).putLong(0);
    Netlink.addAttribute(request, RTA_DST, bytesOf(destination));
    Netlink.addAttribute(request, RTA_SRC, bytesOf(source));
    Netlink.addAttribute(
        request, RTA_OIF, Block.arrayOf(Block.struct(Integer.BYTES).putInt(interfaceIndex)));
    ByteBuffer route = netlink.ask(request);
    if (route == null) {
      return null;
    }
    int type = route.get(ROUTE_TYPE);
    Map<Integer, ByteBuffer> attributes = Netlink.attributes(route, ROUTE_BYTES);
    if ((type != RTN_UNICAST && type != RTN_MULTICAST)
        || attributes.containsKey(RTA_VIA)
        || attributes.containsKey(RTA_ENCAP)) {
      return null;
    }
    return new Route(
        number(attributes.get(RTA_OIF)),
        address(attributes.get(RTA_GATEWAY), destination),
        address(attributes.get(RTA_PREFSRC), source),
        (route.getInt(ROUTE_FLAGS) & RTCF_LOCAL) != 0);
  }

  @Override
  public int multicastSource(int socket) throws IOException {
    byte[] address = new byte[Integer.BYTES];
    int[] length = {address.length};
    Native.check(
        "IP_MULTICAST_IF", C.getsockopt(socket, IPPROTO_IP, IP_MULTICAST_IF, address, length));
    return ByteBuffer.wrap(address).getInt();
  }

  @Override
  public synchronized long neighbour(int interfaceIndex, int address) throws IOException {
    ByteBuffer request = Netlink.request(RTM_GETNEIGH).put(new byte[] {AF_INET, 0, 0, 0});
    Netlink.addAttribute(request.putInt(interfaceIndex).putInt(0), NDA_DST, bytesOf(address));
    ByteBuffer neighbour = netlink.ask(request);
    return neighbour == null || (neighbour.getShort(NEIGHBOUR_STATE) & USABLE_STATES) == 0
        ? UNKNOWN_MAC
        : mac(Netlink.attributes(neighbour, NEIGHBOUR_BYTES).get(NDA_LLADDR));
  }

  private static @Nullable ByteBuffer nested(@Nullable ByteBuffer outer, int type) {
    return outer == null ? null : Netlink.attributes(outer, 0).get(type);
  }

  private static int number(@Nullable ByteBuffer value) {
    return value == null ? 0 : value.getInt(0);
  }

  private static int address(@Nullable ByteBuffer value, int otherwise) {
    return value == null ? otherwise : value.order(ByteOrder.BIG_ENDIAN).getInt(0);
  }

  private static long mac(@Nullable ByteBuffer value) {
    return value == null || value.limit() != MAC_BYTES
        ? UNKNOWN_MAC
        : ByteBuffer.allocate(Long.BYTES).putShort((short) 0).put(value).getLong(0);
  }

  private static byte[] bytesOf(int address) {
    return ByteBuffer.allocate(Integer.BYTES).putInt(address).array();
  }

  private static byte[] terminated(String text) {
    return (text + '\0').getBytes(UTF_8);
  }
}
