package io.ringway.internal.device.shm;

import java.net.InetSocketAddress;
import java.util.HexFormat;

/**
 * The abstract Unix name at which the two ends of a TCP connection meet. Both derive the same one,
 * unless a proxy or NAT stands between them.
 *
 * @param lowEnd whether this end's address comes first in it
 */
record RendezvousName(String text, boolean lowEnd) {
  /** The version of the name and of a greeting's first eight bytes, which every release shares. */
  private static final String PREFIX = "ringway/1/";

  static RendezvousName of(InetSocketAddress local, InetSocketAddress remote) {
    String own = endpoint(local);
    String peers = endpoint(remote);
    boolean lowEnd = own.compareTo(peers) < 0;
    return new RendezvousName(PREFIX + (lowEnd ? own + "-" + peers : peers + "-" + own), lowEnd);
  }

  /** The JDK has already turned a v4-mapped address into its four bytes. */
  private static String endpoint(InetSocketAddress address) {
    return HexFormat.of().formatHex(address.getAddress().getAddress()) + ":" + address.getPort();
  }
}
