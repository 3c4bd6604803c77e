package io.ringway.conformance.offswitch;

import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.Effort;
import io.ringway.conformance.harness.Jvm;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.SplittableRandom;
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

  /** Switches one end and then the other, at times while its peer is stopped. Both end up on. */
  static void switchBackToBack(Party one, Party other) throws Exception {
    SplittableRandom random = new SplittableRandom(1);
    for (int round = 0; round < Effort.times(4, 30); round++) {
      boolean first = random.nextBoolean();
      Party switched = first ? one : other;
      Child bystander = (first ? other : one).child();
      for (boolean on : new boolean[] {false, true}) {
        boolean stops = random.nextInt(3) == 0;
        if (stops) {
          bystander.signal("STOP");
        }
        switched.accelerate(on);
        if (stops) {
          bystander.signal("CONT");
        }
      }
    }
  }

  @AfterEach
  final void endAll() throws Exception {
    while (!started.isEmpty()) {
      started.pop().close();
    }
  }
}
