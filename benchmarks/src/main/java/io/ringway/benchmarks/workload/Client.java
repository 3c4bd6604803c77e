package io.ringway.benchmarks.workload;

/** A connected client, which is idle between loads. */
public interface Client {
  Result run(Load load) throws Exception;
}
