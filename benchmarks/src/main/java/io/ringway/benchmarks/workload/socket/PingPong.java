package io.ringway.benchmarks.workload.socket;

import io.ringway.benchmarks.workload.Client;
import io.ringway.benchmarks.workload.Gate;
import io.ringway.benchmarks.workload.Load;
import io.ringway.benchmarks.workload.Meter;
import io.ringway.benchmarks.workload.Result;
import io.ringway.benchmarks.workload.Shape;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;

/** Round trips from one thread, over each active connection in turn. */
public final class PingPong extends SocketWorkload {
  @Override
  public Client connect(Shape shape, Endpoint server) throws IOException {
    return new InTurn(shape, server);
  }

  private static final class InTurn implements Client, Meter.Step {
    private final Shape shape;
    private final Waiter waiter;
    private final ByteChannel[] channels;
    private final ByteBuffer ping;
    private final ByteBuffer pong;
    private int inUse;
    private int next;

    InTurn(Shape shape, Endpoint server) throws IOException {
      this.shape = shape;
      waiter = new Waiter(shape.waiting(), new Gate());
      ping = Messages.of(shape.size(), Messages.ECHO);
      pong = ByteBuffer.allocateDirect(shape.size());
      channels = new ByteChannel[shape.connections()];
      for (int i = 0; i < channels.length; i++) {
        channels[i] = waiter.add(server.connect());
      }
    }

    @Override
    public Result run(Load load) throws Exception {
      inUse = load.everyConnection() ? channels.length : shape.active();
      return Meter.roundTrips(load, 2L * shape.size(), this);
    }

    @Override
    public void run() throws IOException {
      if (next >= inUse) {
        next = 0;
      }
      ByteChannel channel = channels[next++];
      waiter.send(channel, ping);
      waiter.receive(channel, pong);
    }
  }
}
