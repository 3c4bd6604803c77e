package io.ringway.benchmarks.workload.socket;

import io.ringway.benchmarks.workload.Gate;
import io.ringway.benchmarks.workload.Protocol;
import io.ringway.benchmarks.workload.Waiting;
import java.io.Closeable;
import java.io.IOException;

/** A listening server that echoes and counts, as {@link Messages} describes. */
public interface Server extends Closeable {
  static Server bind(Endpoint endpoint, Waiting waiting, Gate gate) throws IOException {
    return endpoint.protocol() == Protocol.UDP
        ? new DatagramServer(endpoint, waiting, gate)
        : new StreamServer(endpoint, waiting, gate, Thread::new);
  }

  /** Where it listens, with the port that was chosen if zero was asked for. */
  Endpoint endpoint() throws IOException;

  /** Serves on the calling thread until closed. */
  void serve() throws IOException;
}
