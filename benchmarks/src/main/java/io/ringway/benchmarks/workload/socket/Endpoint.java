package io.ringway.benchmarks.workload.socket;

import io.ringway.benchmarks.workload.Protocol;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.StandardSocketOptions;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.Locale;

/** A server's protocol and address. */
public record Endpoint(Protocol protocol, SocketAddress address) {
  /** The system property that gives both ends the server's address, where that is not loopback. */
  public static final String SERVER_PROPERTY = "benchmarks.server";

  static Endpoint local(Protocol protocol, Path scratch, int port) throws IOException {
    String named = System.getProperty(SERVER_PROPERTY);
    InetAddress host =
        named == null ? InetAddress.getLoopbackAddress() : InetAddress.getByName(named);
    return new Endpoint(
        protocol,
        protocol == Protocol.UNIX
            ? UnixDomainSocketAddress.of(scratch.resolve("socket"))
            : new InetSocketAddress(host, port));
  }

  /** A blocking channel, connected to the server. */
  SelectableChannel connect() throws IOException {
    if (protocol == Protocol.UDP) {
      return DatagramChannel.open().connect(address);
    }
    return withoutDelay(SocketChannel.open(address));
  }

  SocketChannel withoutDelay(SocketChannel channel) throws IOException {
    return protocol == Protocol.TCP
        ? channel.setOption(StandardSocketOptions.TCP_NODELAY, true)
        : channel;
  }

  int port() {
    return address instanceof InetSocketAddress inet ? inet.getPort() : 0;
  }

  @Override
  public String toString() {
    String place =
        address instanceof InetSocketAddress inet
            ? inet.getHostString() + " port " + inet.getPort()
            : address.toString();
    return protocol.name().toLowerCase(Locale.ROOT) + " " + place;
  }
}
