package io.ringway.internal.device.xdp;

import java.net.Inet4Address;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.List;

/** An interface's IPv4 addresses, which a failover may move at any time. Any thread may ask. */
final class Addresses {
  private final int interfaceIndex;
  private List<Inet4Address> lastSeen = List.of();
  private boolean changed;

  Addresses(int interfaceIndex) {
    this.interfaceIndex = interfaceIndex;
  }

  synchronized List<Inet4Address> now() throws SocketException {
    NetworkInterface nic = NetworkInterface.getByIndex(interfaceIndex);
    List<Inet4Address> seen =
        nic == null
            ? List.of()
            : nic.inetAddresses()
                .filter(Inet4Address.class::isInstance)
                .map(Inet4Address.class::cast)
                .toList();
    changed |= !seen.equals(lastSeen);
    lastSeen = seen;
    return seen;
  }

  /** Whether any two answers have differed since this last returned true. */
  synchronized boolean takeChange() {
    try {
      now();
    } catch (SocketException outOfDescriptors) {
      return false;
    }
    boolean news = changed;
    changed = false;
    return news;
  }
}
