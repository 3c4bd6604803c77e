package io.ringway.benchmarks;

import io.ringway.benchmarks.workload.Gate;
import io.ringway.benchmarks.workload.socket.Endpoint;
import io.ringway.benchmarks.workload.socket.Server;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "server", description = "Answers ping-pong and throughput clients until stopped.")
final class ServerCommand extends Subcommand {
  @Mixin private SocketOptions socket = new SocketOptions();

  @Override
  public Integer call() throws IOException {
    Endpoint endpoint = socket.endpoint(command());
    Server server;
    try {
      server = Server.bind(endpoint, socket.waiting, new Gate());
    } catch (IOException e) {
      throw new IOException("cannot listen on " + endpoint + ": " + e.getMessage(), e);
    }
    if (endpoint.address() instanceof UnixDomainSocketAddress unix) {
      unix.getPath().toFile().deleteOnExit();
    }
    try (server) {
      out().println("listening on " + server.endpoint());
      server.serve();
    }
    return 0;
  }
}
