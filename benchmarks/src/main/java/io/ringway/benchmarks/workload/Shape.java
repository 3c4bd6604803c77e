package io.ringway.benchmarks.workload;

/**
 * What the two ends of a workload agree on.
 *
 * @param size bytes in a message
 * @param connections connections that the client opens
 * @param active how many of them carry messages while measuring; the rest stay idle
 * @param requests round trips after which a connection is closed, or {@link #KEPT_OPEN}
 */
public record Shape(
    Protocol protocol, Waiting waiting, int size, int connections, int active, int requests) {
  public static final int KEPT_OPEN = 0;

  public static Shape of(Protocol protocol, Waiting waiting, int size) {
    return new Shape(protocol, waiting, size, 1, 1, KEPT_OPEN);
  }

  public Shape withConnections(int connections, int active) {
    return new Shape(protocol, waiting, size, connections, active, requests);
  }

  public Shape closedAfter(int requests) {
    return new Shape(protocol, waiting, size, connections, active, requests);
  }

  public String encode() {
    return protocol
        + ","
        + waiting
        + ","
        + size
        + ","
        + connections
        + ","
        + active
        + ","
        + requests;
  }

  static Shape decode(String text) {
    String[] fields = text.split(",", -1);
    return new Shape(
        Protocol.valueOf(fields[0]),
        Waiting.valueOf(fields[1]),
        Integer.parseInt(fields[2]),
        Integer.parseInt(fields[3]),
        Integer.parseInt(fields[4]),
        Integer.parseInt(fields[5]));
  }
}
