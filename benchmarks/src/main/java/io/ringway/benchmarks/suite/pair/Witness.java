package io.ringway.benchmarks.suite.pair;

import io.ringway.benchmarks.workload.Result;

/** The kernel's own account of how much of a round's payload it carried. */
public enum Witness {
  /** Bytes that both processes gave to write calls. */
  WRITES,
  /** The same for the client alone, where the server writes the payload to files. */
  CLIENT_WRITES,
  /** UDP datagrams sent in this network namespace: send calls are not counted as writes. */
  DATAGRAMS,
  /** Bytes that the TCP sockets of all the pair's processes received, for those that call send. */
  TCP_SOCKETS;

  public double kernelShare(
      Result result, Usage client, Usage server, long kernelDatagrams, double tcpBytes) {
    double payload = (double) result.payloadBytes();
    return switch (this) {
      case WRITES -> (client.payloadWritten() + server.payloadWritten()) / payload;
      case CLIENT_WRITES -> client.payloadWritten() / payload;
      case DATAGRAMS -> kernelDatagrams / (double) result.sent();
      case TCP_SOCKETS -> tcpBytes / payload;
    };
  }
}
