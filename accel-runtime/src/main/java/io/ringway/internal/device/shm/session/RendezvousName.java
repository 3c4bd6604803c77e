package io.ringway.internal.device.shm.session;

import java.net.Inet4Address;
import java.net.InetSocketAddress;
import java.util.HexFormat;
import java.util.List;

/**
 * The abstract Unix name at which the two ends of a TCP connection meet. Both derive the same one,
 * unless a proxy or NAT stands between them.
 *
 * @param lowEnd whether this end's address comes first in it
 */
public record RendezvousName(String text, boolean lowEnd) {
  /** The version of the name and of a greeting's first eight bytes, which every release shares. */
  private static final String PREFIX = "ringway/1/";

  public static RendezvousName of(InetSocketAddress local, InetSocketAddress remote) {
    String own = endpoint(local);
    String peers = endpoint(remote);
    boolean lowEnd = own.compareTo(peers) < 0;
    return new RendezvousName(PREFIX + (lowEnd ? own + "-" + peers : peers + "-" + own), lowEnd);
  }

  /** The name that a datagram socket holds while it takes rings. */
  public static String ofReceiver(InetSocketAddress local) {
    return PREFIX + "udp/" + endpoint(local);
  }

  /** The name that a listener holds while it upgrades its connections eagerly. */
  public static String ofListener(InetSocketAddress local) {
    return PREFIX + "tcp/" + endpoint(local);
  }

  /** The names of the sockets to which the kernel could give a datagram, the likeliest first. */
  public static List<String> reaching(InetSocketAddress target) {
    return boundTo(PREFIX + "udp/", target);
  }

  /** The names of the listeners that could have taken a connection to this address. */
  public static List<String> accepting(InetSocketAddress target) {
    return boundTo(PREFIX + "tcp/", target);
  }

  private static List<String> boundTo(String prefix, InetSocketAddress target) {
    String exact = prefix + endpoint(target);
    String ipv4Wildcard = prefix + "0".repeat(8) + ":" + target.getPort();
    String dualStackWildcard = prefix + "0".repeat(32) + ":" + target.getPort();
    return target.getAddress() instanceof Inet4Address
        ? List.of(exact, ipv4Wildcard, dualStackWildcard)
        : List.of(exact, dualStackWildcard);
  }

  /** The JDK has already turned a v4-mapped address into its four bytes. */
  private static String endpoint(InetSocketAddress address) {
    return HexFormat.of().formatHex(address.getAddress().getAddress()) + ":" + address.getPort();
  }
}
