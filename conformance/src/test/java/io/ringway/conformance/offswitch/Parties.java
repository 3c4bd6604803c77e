package io.ringway.conformance.offswitch;

import io.ringway.conformance.harness.Jvm;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import org.junit.jupiter.api.AfterEach;

/** Ends what a test has started, the latest first. */
abstract class Parties {
  static final String LOOPBACK = "127.0.0.1";
  static final String OFF = "acceleration_off";
  static final String PEER_OFF = "peer_acceleration_off";

  private final Deque<AutoCloseable> started = new ArrayDeque<>();

  final <T extends AutoCloseable> T keep(T resource) {
    started.push(resource);
    return resource;
  }

  final Party start(Jvm jvm, Class<?> main, Object... arguments) throws IOException {
    return new Party(keep(jvm.start(main, arguments)));
  }

  @AfterEach
  final void endAll() throws Exception {
    while (!started.isEmpty()) {
      started.pop().close();
    }
  }
}
