package io.ringway.benchmarks.workload;

import java.nio.file.Path;

/** A server and its client. Each end runs in a process of its own, and lasts as long as it does. */
public interface Workload {
  /**
   * Starts serving in the background.
   *
   * @param scratch an empty folder in memory, shared with the client and removed afterwards
   * @return the address to give to {@link #connect}
   */
  String serve(Shape shape, Path scratch, Gate gate) throws Exception;

  Client connect(Shape shape, Path scratch, String address) throws Exception;
}
