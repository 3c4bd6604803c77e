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
import java.util.SplittableRandom;

/** Round trips from one thread, over each active connection in turn. */
public class PingPong extends SocketWorkload {
  /** The same in an order that no selector can foresee. */
  public static final class AtRandom extends PingPong {
    private final SplittableRandom random = new SplittableRandom(1);

    @Override
    int after(int connection, int inUse) {
      return random.nextInt(inUse);
    }
  }

  int after(int connection, int inUse) {
    return connection + 1 < inUse ? connection + 1 : 0;
  }

  @Override
  public Client connect(Shape shape, Endpoint server) throws IOException {
    return new Sender(shape, server);
  }

  private final class Sender implements Client, Meter.Step {
    private final Shape shape;
    private final Waiter waiter;
    private final ByteChannel[] channels;
    private final ByteBuffer ping;
    private final ByteBuffer pong;
    private int inUse;
    private int latest = -1;

    Sender(Shape shape, Endpoint server) throws IOException {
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
      latest = after(latest, inUse);
      ByteChannel channel = channels[latest];
      waiter.send(channel, ping);
      waiter.receive(channel, pong);
    }
  }
}
