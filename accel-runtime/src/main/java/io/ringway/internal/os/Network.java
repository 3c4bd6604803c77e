package io.ringway.internal.os;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Asks the kernel about this network namespace. An IPv4 address is an int and a MAC address a long,
 * with the first byte highest. Any thread may call any method.
 */
public interface Network {
  long UNKNOWN_MAC = -1;

  static Network load() throws IOException {
    return NativeBindings.load(Network.class, "net.JnrNetwork");
  }

  /** An interface. Its MAC address is {@link #UNKNOWN_MAC} unless it is Ethernet. */
  record Nic(
      String name,
      int index,
      long mac,
      int mtu,
      int queues,
      boolean isUp,
      boolean isVeth,
      boolean hasProgram) {}

  /**
   * How the kernel would send to one address.
   *
   * @param loopsBack whether this host has joined the group that is sent to
   */
  record Route(int interfaceIndex, int nextHop, int source, boolean loopsBack) {}

  /** Null if there is no interface of this name. */
  @Nullable Nic find(String name) throws IOException;

  /** Null unless the route is plain unicast or multicast. A source or index of 0 is any. */
  @Nullable Route route(int destination, int source, int interfaceIndex, int tos)
      throws IOException;

  /** The address that IP_MULTICAST_IF gave a socket, which its datagrams come from, or 0. */
  int multicastSource(int socket) throws IOException;

  /** {@link #UNKNOWN_MAC} also if the entry is stale: a send through the kernel refreshes it. */
  long neighbour(int interfaceIndex, int address) throws IOException;
}
