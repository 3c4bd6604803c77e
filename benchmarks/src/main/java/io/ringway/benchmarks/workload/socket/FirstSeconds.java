package io.ringway.benchmarks.workload.socket;

import io.ringway.benchmarks.workload.Client;
import io.ringway.benchmarks.workload.Shape;

/**
 * The round trips of a JVM's first connection. No channel or selector is opened before the clock
 * starts, so whatever a provider loads or compiles on first use is paid for inside the count.
 */
public final class FirstSeconds extends SocketWorkload {
  @Override
  public Client connect(Shape shape, Endpoint server) {
    return load -> {
      long start = System.nanoTime();
      long roundTrips = new Exchange(shape, server).repeatUntil(start + load.nanos());
      return Exchange.result(shape, roundTrips, System.nanoTime() - start);
    };
  }
}
