package io.ringway.internal.device.xdp;

import io.ringway.internal.device.xdp.bpf.Umem;
import io.ringway.internal.device.xdp.tx.FrameSender;
import io.ringway.internal.os.Network;
import io.ringway.internal.os.Network.Nic;
import io.ringway.internal.os.Network.Route;
import io.ringway.internal.spi.DatagramEndpoint;
import io.ringway.internal.spi.SendOptions;
import io.ringway.internal.wire.Envelope;
import io.ringway.internal.wire.Headers;
import io.ringway.internal.wire.Ipv4;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One socket's cache of the kernel's routes and neighbours. Until a neighbour is known, sends go
 * through the kernel, which makes it known. One thread at a time may use it.
 */
final class Routes {
  /** More than can be looked up within an entry's life, so a full cache has stale ones. */
  private static final int MAX_HOSTS = 4096;

  private static final long UNICAST_LIFE_NANOS = 1_000_000_000;

  /** Short, since a subscriber that joins on this host hears nothing until it is noticed. */
  private static final long MULTICAST_LIFE_NANOS = 100_000_000;

  private static final long NEIGHBOUR_RETRY_NANOS = 1_000_000;

  /** Keeps a socket that sends to each of many hosts once from paying a lookup for each. */
  private static final long LOOKUP_INTERVAL_NANOS = 500_000;

  private static final Path DEFAULT_TTL = Path.of("/proc/sys/net/ipv4/ip_default_ttl");

  record XdpRoute(FrameSender sender, Envelope envelope, int maxPayloadBytes) {}

  private record Entry(SendOptions options, long endNanos, @Nullable XdpRoute route) {}

  private final DatagramEndpoint socket;
  private final List<XdpInterface> interfaces;
  private final Map<Inet4Address, Entry> entries = new HashMap<>();
  private long nextLookupNanos = System.nanoTime();
  private int unicastTtl;

  Routes(DatagramEndpoint socket, List<XdpInterface> interfaces) {
    this.socket = socket;
    this.interfaces = interfaces;
  }

  /** Null if the kernel is to send. */
  @SuppressWarnings("ReferenceEquality") // Each change to the socket makes new options.
  @Nullable XdpRoute to(Inet4Address host) throws IOException {
    SendOptions options = socket.sendOptions();
    Entry entry = entries.get(host);
    boolean known = entry != null && entry.options == options;
    long now = System.nanoTime();
    if ((entry != null && known && now - entry.endNanos < 0) || now - nextLookupNanos < 0) {
      return entry != null && known ? entry.route : null;
    }
    nextLookupNanos = now + LOOKUP_INTERVAL_NANOS;
    entry = lookUp(host, options, now);
    if (entries.size() == MAX_HOSTS) {
      entries.values().removeIf(held -> now - held.endNanos >= 0);
    }
    entries.put(host, entry);
    return entry.route;
  }

  private Entry lookUp(Inet4Address host, SendOptions options, long now) throws IOException {
    Network network = Network.load();
    InetSocketAddress local = socket.binding().local();
    int destination = Ipv4.of(host);
    boolean multicast = Ipv4.isMulticast(destination);
    long end = now + (multicast ? MULTICAST_LIFE_NANOS : UNICAST_LIFE_NANOS);
    Route route = route(network, local, destination, options);
    XdpInterface wire = route == null ? null : interfaceOf(route);
    // Asked anew, since the MTU and the MAC address can change.
    Nic nic = wire == null ? null : network.find(wire.nic.name());
    if (route == null || wire == null || nic == null || (multicast && staysHere(route, options))) {
      return new Entry(options, end, null);
    }
    long mac =
        multicast
            ? Ipv4.multicastMac(destination)
            : network.neighbour(nic.index(), route.nextHop());
    if (mac == Network.UNKNOWN_MAC) {
      return new Entry(options, now + NEIGHBOUR_RETRY_NANOS, null);
    }
    int ttl = multicast ? options.multicastTtl() : unicastTtl();
    Envelope envelope =
        new Envelope(
            nic.mac(), mac, route.source(), destination, local.getPort(), options.tos(), ttl);
    int maxPayload = Math.min(nic.mtu(), Umem.MAX_MTU) - Headers.IP_BYTES - Headers.UDP_BYTES;
    return new Entry(options, end, new XdpRoute(wire.sender, envelope, maxPayload));
  }

  private @Nullable Route route(
      Network network, InetSocketAddress local, int destination, SendOptions options)
      throws IOException {
    int source = Ipv4.ANY;
    if (local.getAddress() instanceof Inet4Address own) {
      source = own.isMulticastAddress() ? Ipv4.ANY : Ipv4.of(own);
    } else if (!local.getAddress().isAnyLocalAddress()) {
      return null;
    }
    if (!Ipv4.isMulticast(destination)) {
      return network.route(destination, source, 0, options.tos());
    }
    if (source == Ipv4.ANY) {
      source = network.multicastSource(socket.descriptor());
    }
    return network.route(destination, source, options.multicastInterface(), options.tos());
  }

  /** Only the kernel can give a copy to a subscriber on this host. */
  private static boolean staysHere(Route route, SendOptions options) {
    return options.multicastTtl() == 0 || (options.multicastLoop() && route.loopsBack());
  }

  private @Nullable XdpInterface interfaceOf(Route route) {
    for (XdpInterface wire : interfaces) {
      if (wire.nic.index() == route.interfaceIndex()) {
        return wire;
      }
    }
    return null;
  }

  private int unicastTtl() throws IOException {
    if (unicastTtl == 0) {
      unicastTtl = Integer.parseInt(Files.readAllLines(DEFAULT_TTL).get(0));
    }
    return unicastTtl;
  }
}
