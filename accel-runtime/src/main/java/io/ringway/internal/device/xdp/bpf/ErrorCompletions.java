package io.ringway.internal.device.xdp.bpf;

import io.ringway.internal.ring.FailedCompletion;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.format.Source;
import io.ringway.internal.stats.writer.Slot;
import io.ringway.internal.trace.Errors;

/** The one place that an interface's failed and invalid completions pass through. Any thread. */
public final class ErrorCompletions {
  private final String nic;
  private final Slot counters;
  private final Errors errors;

  public ErrorCompletions(String nic, Slot counters, Errors errors) {
    this.nic = nic;
    this.counters = counters;
    this.errors = errors;
  }

  public void record(String syndrome, Source source, String cause, FailedCompletion completion) {
    record(1, syndrome, source, cause, completion);
  }

  /** One report for several entries that failed together. */
  public synchronized void record(
      int entries, String syndrome, Source source, String cause, FailedCompletion completion) {
    counters.add(Counter.RING_ERROR_COMPLETIONS, entries);
    errors.report(null, syndrome, source, nic + ": " + cause, completion);
  }

  /** A sound datagram that no socket wants. It counts as a drop, not as an error completion. */
  public void noteUnknownFlow(Source source, String target) {
    errors.note(null, "unknown_flow", source, nic + ": no socket for " + target);
  }
}
