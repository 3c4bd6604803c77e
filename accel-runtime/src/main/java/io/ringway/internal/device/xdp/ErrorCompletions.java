package io.ringway.internal.device.xdp;

import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.Slot;
import java.util.List;
import java.util.function.Consumer;

/** The one place that an interface's failed and invalid completions pass through. Any thread. */
final class ErrorCompletions {
  /** An entry of a receive or send ring: its position there, and its frame's place in the UMEM. */
  record Descriptor(int position, long address, int length) {
    @Override
    public String toString() {
      return "descriptor %s, %d bytes at 0x%x"
          .formatted(Integer.toUnsignedString(position), length, address);
    }
  }

  private final Slot counters;
  private final Consumer<String> warn;

  ErrorCompletions(Slot counters, Consumer<String> warn) {
    this.counters = counters;
    this.warn = warn;
  }

  /** The descriptors are those that the completion may concern, oldest first. */
  synchronized void record(String cause, List<Descriptor> descriptors) {
    counters.add(Counter.RING_ERROR_COMPLETIONS, 1);
    if (counters.get(Counter.RING_ERROR_COMPLETIONS) == 1) {
      String place = descriptors.isEmpty() ? "" : " (" + descriptors.get(0) + ")";
      warn.accept(cause + place + ". Further errors are only counted.");
    }
  }
}
