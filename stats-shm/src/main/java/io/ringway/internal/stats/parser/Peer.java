package io.ringway.internal.stats.parser;

import io.ringway.internal.stats.Text;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/**
 * Some sockets that have one reason and one peer, and their bytes through the kernel. The port that
 * a client happened to get is left out, whichever end it is.
 *
 * @param address the peer, with its port if this process connected; empty for unconnected UDP
 * @param localPort the port of accepted or unconnected sockets, and otherwise zero
 */
public record Peer(String protocol, String address, int localPort, long sockets, long kernelBytes) {
  public static Peer of(
      String protocol,
      @Nullable InetSocketAddress remote,
      int localPort,
      long sockets,
      long kernelBytes) {
    String address = remote == null ? "" : Text.address(remote);
    if (remote != null && localPort != 0) {
      address = address.substring(0, address.lastIndexOf(':'));
    }
    return new Peer(protocol, address, localPort, sockets, kernelBytes);
  }

  public Peer plus(Peer more) {
    return new Peer(
        protocol, address, localPort, sockets + more.sockets, kernelBytes + more.kernelBytes);
  }

  /** "tcp to 10.0.0.5:5432", "tcp from 10.0.0.7 on port 8080" or "udp on port 53". */
  public String name() {
    if (localPort == 0) {
      return protocol + " to " + address;
    }
    return protocol + (address.isEmpty() ? "" : " from " + address) + " on port " + localPort;
  }
}
