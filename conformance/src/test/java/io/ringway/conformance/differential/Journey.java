package io.ringway.conformance.differential;

import io.ringway.conformance.harness.ProcessStats;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.parser.Row;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.channels.SocketChannel;

/** The paths that one end's output has taken, by which the test proves what it has covered. */
final class Journey {
  private static final String KERNEL = "K";
  private static final String RING = "R";

  private String stretches = "";
  private long kernelBytes;
  private long ringBytes;
  private boolean met;
  private boolean promised;

  /** Comes after a write. */
  void notePath(SocketChannel channel, ProcessStats stats) throws IOException {
    Row row = stats.rowOf(channel);
    if (row.get(Counter.TX_KERNEL_BYTES) > kernelBytes) {
      stretches += KERNEL;
    } else if (row.get(Counter.TX_ACCELERATED_BYTES) > ringBytes) {
      stretches += RING;
    }
    kernelBytes = row.get(Counter.TX_KERNEL_BYTES);
    ringBytes = row.get(Counter.TX_ACCELERATED_BYTES);
  }

  /**
   * No counter tells how a link came about, so this looks inside. A link is fresh only after a
   * meeting, and an output switches to a fresh link only by a promise.
   */
  void noteMeeting(SocketChannel channel) {
    Object stream = field(channel, "stream");
    boolean linked = field(stream, "link") != null;
    boolean switched = field(field(stream, "outbound"), "active") != null;
    if ((Boolean) field(stream, "linkFresh")) {
      met |= linked;
      promised |= switched;
    }
  }

  boolean wentBackToKernel() {
    return stretches.contains(RING + KERNEL);
  }

  boolean cameForwardAgain() {
    return stretches.matches(".*" + RING + KERNEL + "+" + RING + ".*");
  }

  boolean metInArena() {
    return met;
  }

  boolean switchedByPromise() {
    return promised;
  }

  private static Object field(Object owner, String name) {
    for (Class<?> type = owner.getClass(); type != null; type = type.getSuperclass()) {
      try {
        Field field = type.getDeclaredField(name);
        field.setAccessible(true);
        return field.get(owner);
      } catch (NoSuchFieldException inherited) {
        // A superclass may have it.
      } catch (IllegalAccessException e) {
        throw new LinkageError(name, e);
      }
    }
    throw new LinkageError(owner.getClass() + " has no field " + name);
  }
}
