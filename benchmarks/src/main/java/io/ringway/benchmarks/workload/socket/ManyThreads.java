package io.ringway.benchmarks.workload.socket;

import io.ringway.benchmarks.workload.Client;
import io.ringway.benchmarks.workload.Result;
import io.ringway.benchmarks.workload.Shape;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Round trips over every connection at once, each from its own thread. */
public final class ManyThreads extends SocketWorkload {
  @Override
  public Client connect(Shape shape, Endpoint server) throws IOException {
    List<Client> clients = new ArrayList<>();
    for (int i = 0; i < shape.connections(); i++) {
      clients.add(new PingPong().connect(shape.withConnections(1, 1), server));
    }
    ExecutorService threads = Executors.newFixedThreadPool(clients.size());
    return load -> {
      List<Callable<Result>> runs = new ArrayList<>();
      clients.forEach(client -> runs.add(() -> client.run(load)));
      long start = System.nanoTime();
      List<Future<Result>> results = threads.invokeAll(runs);
      // With more threads than cores some start late, so no one thread's time covers them all.
      Result total = Result.oneWay(0, 0, 0, System.nanoTime() - start);
      for (Future<Result> result : results) {
        total = total.alongside(result.get());
      }
      return total;
    };
  }
}
