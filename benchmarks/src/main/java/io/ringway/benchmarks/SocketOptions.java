package io.ringway.benchmarks;

import io.ringway.benchmarks.workload.Protocol;
import io.ringway.benchmarks.workload.Waiting;
import io.ringway.benchmarks.workload.socket.Endpoint;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnixDomainSocketAddress;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** The options that a server and its clients share. */
final class SocketOptions {
  @Option(names = "--protocol", description = "tcp, unix or udp.")
  Protocol protocol = Protocol.TCP;

  @Option(names = "--wait", paramLabel = "<mode>", description = "selector, blocking or spin.")
  Waiting waiting = Waiting.SELECTOR;

  @Option(
      names = "--address",
      description = "The server's host (default: loopback), or for unix its socket file.")
  @Nullable String address;

  @Option(
      names = "--port",
      converter = Converters.Port.class,
      description = "The server's port. A server given 0 picks one.")
  int port = 11111;

  Endpoint endpoint(CommandLine command) {
    if (protocol == Protocol.UNIX) {
      if (address == null) {
        throw new ParameterException(
            command, "--protocol unix needs --address, the path of the socket file");
      }
      return new Endpoint(protocol, UnixDomainSocketAddress.of(address));
    }
    InetSocketAddress inet =
        address == null
            ? new InetSocketAddress(InetAddress.getLoopbackAddress(), port)
            : new InetSocketAddress(address, port);
    if (inet.isUnresolved()) {
      throw new ParameterException(command, "--address: no host is called '" + address + "'");
    }
    return new Endpoint(protocol, inet);
  }
}
