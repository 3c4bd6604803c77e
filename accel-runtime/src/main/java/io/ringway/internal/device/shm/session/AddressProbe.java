package io.ringway.internal.device.shm.session;

import io.ringway.internal.jdk.JdkInternals;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.net.StandardProtocolFamily;
import java.nio.channels.DatagramChannel;
import java.nio.channels.spi.SelectorProvider;

/**
 * Whether an interface of this host has an address. Listing the interfaces is slow where there are
 * many, and a remembered list goes stale. So the routing is asked first, with a socket that sends
 * nothing, and that rules out every remote peer.
 */
final class AddressProbe {
  private static final SelectorProvider KERNEL = JdkInternals.newDefaultProvider();
  private static final int ANY_PORT_BUT_ZERO = 9;

  private AddressProbe() {}

  static boolean isOwn(InetAddress address) {
    if (address.isAnyLocalAddress() || address.isMulticastAddress()) {
      return false;
    }
    try {
      // A local route can also cover addresses that no interface has.
      return (address instanceof Inet4Address ? isOwnIpv4(address) : isOwnIpv6(address))
          && isListed(address);
    } catch (IOException | UnsupportedOperationException notOurs) {
      return false;
    } catch (SecurityException mayNotProbe) {
      return isListed(address);
    }
  }

  /** With {@code ip_nonlocal_bind} any address binds, but only the host's own then connects. */
  private static boolean isOwnIpv4(InetAddress address) throws IOException {
    try (DatagramChannel probe = KERNEL.openDatagramChannel(StandardProtocolFamily.INET)) {
      probe.bind(new InetSocketAddress(address, 0));
      return probe.connect(new InetSocketAddress(address, ANY_PORT_BUT_ZERO)).isConnected();
    }
  }

  /** IPv6 reaches each of the host's own addresses from that same address. */
  private static boolean isOwnIpv6(InetAddress address) throws IOException {
    try (DatagramChannel probe = KERNEL.openDatagramChannel(StandardProtocolFamily.INET6)) {
      probe.connect(new InetSocketAddress(address, ANY_PORT_BUT_ZERO));
      return ((InetSocketAddress) probe.getLocalAddress()).getAddress().equals(address);
    }
  }

  private static boolean isListed(InetAddress address) {
    try {
      return NetworkInterface.getByInetAddress(address) != null;
    } catch (SocketException e) {
      return false;
    }
  }
}
