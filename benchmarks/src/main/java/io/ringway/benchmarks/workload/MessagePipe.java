package io.ringway.benchmarks.workload;

import java.io.IOException;

/** One end of a transport without sockets, which sends and receives a message of a fixed size. */
public interface MessagePipe {
  void send() throws IOException;

  /** Spins until the next message has come, and copies it out. */
  void receive();

  /** Makes this end the server. */
  default void echoForever() throws IOException {
    while (true) {
      receive();
      send();
    }
  }

  /** Makes this end the client. */
  default Client roundTrips(int size) {
    return load ->
        Meter.roundTrips(
            load,
            2L * size,
            () -> {
              send();
              receive();
            });
  }
}
