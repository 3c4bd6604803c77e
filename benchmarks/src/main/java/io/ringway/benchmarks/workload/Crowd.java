package io.ringway.benchmarks.workload;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Several clients that run each load at once, each on a thread of its own. */
public final class Crowd implements Client {
  private final List<Client> clients;
  private final ExecutorService threads;

  public Crowd(List<Client> clients) {
    this.clients = List.copyOf(clients);
    threads = Executors.newFixedThreadPool(clients.size());
  }

  @Override
  public Result run(Load load) throws InterruptedException, ExecutionException {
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
  }
}
