package io.ringway.benchmarks.workload.socket;

import io.ringway.benchmarks.workload.Client;
import io.ringway.benchmarks.workload.Gate;
import io.ringway.benchmarks.workload.Meter;
import io.ringway.benchmarks.workload.Shape;
import io.ringway.benchmarks.workload.Waiting;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;

/**
 * Connect, a few round trips, close. The client closes first, so TIME_WAIT falls on its ephemeral
 * port, which Linux reuses on loopback after a second.
 */
public final class ShortConnections extends SocketWorkload {
  @Override
  public Client connect(Shape shape, Endpoint server) throws IOException {
    Waiter waiter = new Waiter(Waiting.BLOCKING, new Gate());
    ByteBuffer ping = Messages.of(shape.size(), Messages.ECHO);
    ByteBuffer pong = ByteBuffer.allocateDirect(shape.size());
    return load ->
        Meter.roundTrips(
            load,
            2L * shape.size() * shape.requests(),
            () -> {
              try (ByteChannel channel = waiter.add(server.connect())) {
                for (int i = 0; i < shape.requests(); i++) {
                  waiter.send(channel, ping);
                  waiter.receive(channel, pong);
                }
              }
            });
  }
}
