package io.ringway.internal.wire;

import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;

/** IPv4 addresses as ints. */
public final class Ipv4 {
  public static final int ANY = 0;

  private static final int BROADCAST = -1;
  private static final long MULTICAST_MAC_PREFIX = 0x0100_5E00_0000L;

  private Ipv4() {}

  public static int of(Inet4Address address) {
    return ByteBuffer.wrap(address.getAddress()).getInt();
  }

  public static InetAddress toAddress(int address) {
    try {
      return InetAddress.getByAddress(ByteBuffer.allocate(Integer.BYTES).putInt(address).array());
    } catch (UnknownHostException e) {
      throw new AssertionError("four bytes are always an address", e);
    }
  }

  public static boolean isMulticast(int address) {
    return address >>> 28 == 0xE;
  }

  /** The MAC address that a group's frames are sent to (RFC 1112). */
  public static long multicastMac(int group) {
    return MULTICAST_MAC_PREFIX | (group & 0x7F_FFFF);
  }

  /** Whether no sender on a wire could have this source. Programs may trust loopback sources. */
  static boolean isMartian(int source, int destination) {
    return source >>> 24 == 127
        || isMulticast(source)
        || source == BROADCAST
        || (source == ANY && !isMulticast(destination));
  }
}
