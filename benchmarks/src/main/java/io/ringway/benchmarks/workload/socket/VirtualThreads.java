package io.ringway.benchmarks.workload.socket;

import io.ringway.benchmarks.workload.Client;
import io.ringway.benchmarks.workload.Gate;
import io.ringway.benchmarks.workload.Shape;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadFactory;

/** Round trips over every connection at once, with a virtual thread at each end of each. */
public final class VirtualThreads extends SocketWorkload {
  public static final int FIRST_JDK = 21;

  @Override
  public Client connect(Shape shape, Endpoint server) throws IOException {
    ThreadFactory threads = factory();
    List<Exchange> exchanges = new ArrayList<>();
    for (int i = 0; i < shape.connections(); i++) {
      exchanges.add(new Exchange(shape, server));
    }
    return load -> {
      long start = System.nanoTime();
      List<FutureTask<Long>> counts = new ArrayList<>();
      for (Exchange exchange : exchanges) {
        // One deadline for all: threads that get a carrier late must not stretch the load.
        FutureTask<Long> count = new FutureTask<>(() -> exchange.repeatUntil(start + load.nanos()));
        counts.add(count);
        threads.newThread(count).start();
      }
      long roundTrips = 0;
      for (FutureTask<Long> count : counts) {
        roundTrips += count.get();
      }
      return Exchange.result(shape, roundTrips, System.nanoTime() - start);
    };
  }

  @Override
  Server bind(Endpoint endpoint, Shape shape, Gate gate) throws IOException {
    return new StreamServer(endpoint, shape.waiting(), gate, factory());
  }

  /** By reflection, since this module compiles for JDK 17. */
  private static ThreadFactory factory() {
    try {
      Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
      return (ThreadFactory)
          Class.forName("java.lang.Thread$Builder").getMethod("factory").invoke(builder);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("JDK " + Runtime.version() + " has no virtual threads", e);
    }
  }
}
