package io.ringway.benchmarks.workload;

/**
 * What the two ends of a workload agree on.
 *
 * @param size bytes in a message
 * @param connections connections that the client opens
 * @param active how many of them carry messages while measuring; the rest stay idle
 */
public record Shape(Protocol protocol, Waiting waiting, int size, int connections, int active) {
  public static Shape of(Protocol protocol, Waiting waiting, int size) {
    return new Shape(protocol, waiting, size, 1, 1);
  }

  public Shape withConnections(int connections, int active) {
    return new Shape(protocol, waiting, size, connections, active);
  }

  public String encode() {
    return protocol + "," + waiting + "," + size + "," + connections + "," + active;
  }

  static Shape decode(String text) {
    String[] fields = text.split(",", -1);
    return new Shape(
        Protocol.valueOf(fields[0]),
        Waiting.valueOf(fields[1]),
        Integer.parseInt(fields[2]),
        Integer.parseInt(fields[3]),
        Integer.parseInt(fields[4]));
  }
}
