package io.ringway.benchmarks.workload.socket;

import io.ringway.benchmarks.workload.Gate;
import io.ringway.benchmarks.workload.Result;
import io.ringway.benchmarks.workload.Shape;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;

/** One connection whose round trips are counted against a deadline, and not timed one by one. */
final class Exchange {
  private final Waiter waiter;
  private final ByteChannel channel;
  private final ByteBuffer ping;
  private final ByteBuffer pong;

  Exchange(Shape shape, Endpoint server) throws IOException {
    waiter = new Waiter(shape.waiting(), new Gate());
    channel = waiter.add(server.connect());
    ping = Messages.of(shape.size(), Messages.ECHO);
    pong = ByteBuffer.allocateDirect(shape.size());
  }

  static Result result(Shape shape, long roundTrips, long nanos) {
    return Result.oneWay(roundTrips, roundTrips, 2 * roundTrips * shape.size(), nanos);
  }

  /** Makes at least one round trip, and returns how many. */
  long repeatUntil(long deadline) throws IOException {
    long roundTrips = 0;
    do {
      waiter.send(channel, ping);
      waiter.receive(channel, pong);
      roundTrips++;
    } while (System.nanoTime() - deadline < 0);
    return roundTrips;
  }
}
