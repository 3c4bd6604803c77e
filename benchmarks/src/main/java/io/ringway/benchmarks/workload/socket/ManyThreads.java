package io.ringway.benchmarks.workload.socket;

import io.ringway.benchmarks.workload.Client;
import io.ringway.benchmarks.workload.Crowd;
import io.ringway.benchmarks.workload.Shape;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Round trips over every connection at once, each from its own thread. */
public final class ManyThreads extends SocketWorkload {
  @Override
  public Client connect(Shape shape, Endpoint server) throws IOException {
    List<Client> clients = new ArrayList<>();
    for (int i = 0; i < shape.connections(); i++) {
      clients.add(new PingPong().connect(shape.withConnections(1, 1), server));
    }
    return new Crowd(clients);
  }
}
