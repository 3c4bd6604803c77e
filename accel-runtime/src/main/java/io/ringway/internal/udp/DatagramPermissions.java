package io.ringway.internal.udp;

import java.net.InetSocketAddress;

/** A security manager has a say in each datagram, even if it came after the socket's rings. */
@SuppressWarnings("removal")
final class DatagramPermissions {
  private DatagramPermissions() {}

  static boolean areChecked() {
    return System.getSecurityManager() != null;
  }

  static boolean mayAccept(InetSocketAddress sender) {
    SecurityManager manager = System.getSecurityManager();
    try {
      if (manager != null) {
        manager.checkAccept(sender.getAddress().getHostAddress(), sender.getPort());
      }
      return true;
    } catch (SecurityException denied) {
      return false;
    }
  }
}
