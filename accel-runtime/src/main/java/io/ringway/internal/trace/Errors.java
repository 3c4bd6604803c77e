package io.ringway.internal.trace;

import io.ringway.internal.ring.CorruptRingException;
import io.ringway.internal.ring.FailedCompletion;
import io.ringway.internal.stats.Text;
import io.ringway.internal.stats.format.Source;
import io.ringway.internal.stats.writer.SocketSlot;
import io.ringway.internal.stats.writer.Stats;
import java.util.StringJoiner;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Errors go into the segment, and a few a minute into the log. Any thread may report. */
public final class Errors {
  static final int REPORTS_PER_MINUTE = 10;

  /** How long a reported error is safe from notes. */
  static final long SHELTER_NANOS = TimeUnit.HOURS.toNanos(1);

  private final Stats stats;
  private final Output output;
  private volatile int payloadBytes;

  // Guarded by this.
  private long minuteBeganNanos;
  private int reported;
  private long suppressed;
  private int oldest;

  /** For each of the segment's entries: when it was reported, or null for a note or no entry. */
  private final @Nullable Long[] reportedNanos = new Long[Stats.ERRORS_KEPT];

  Errors(Stats stats, Output output) {
    this.stats = stats;
    this.output = output;
  }

  /**
   * For what strangers cause, such as a refused peer: logs nothing, and keeps an entry unless that
   * would push out a recent report.
   */
  public void note(@Nullable SocketSlot socket, String syndrome, Source source, String detail) {
    note(socket, syndrome, source, detail, System.nanoTime());
  }

  synchronized void note(
      @Nullable SocketSlot socket, String syndrome, Source source, String detail, long nowNanos) {
    Long displaced = reportedNanos[oldest];
    if (displaced == null || nowNanos - displaced >= SHELTER_NANOS) {
      keep(socket, syndrome, source, detail, null);
    }
  }

  private synchronized void keep(
      @Nullable SocketSlot socket,
      String syndrome,
      Source source,
      String detail,
      @Nullable Long reportNanos) {
    stats.recordError(socket, syndrome, source, detail);
    reportedNanos[oldest] = reportNanos;
    oldest = (oldest + 1) % reportedNanos.length;
  }

  public void report(@Nullable SocketSlot socket, Source source, CorruptRingException cause) {
    report(
        socket, cause.syndrome(), source, String.valueOf(cause.getMessage()), cause.completion());
  }

  /** Keeps an entry and logs it, along with the completion if there is one. */
  public void report(
      @Nullable SocketSlot socket,
      String syndrome,
      Source source,
      String detail,
      @Nullable FailedCompletion completion) {
    keep(socket, syndrome, source, detail, System.nanoTime());
    if (!admit(System.nanoTime())) {
      return;
    }
    StringJoiner text = new StringJoiner("\n  ");
    text.add(
        "error "
            + syndrome
            + (socket == null ? "" : " on socket " + socket.id())
            + (source.isKnown() ? " from " + source : "")
            + ": "
            + Text.printable(detail));
    if (completion != null) {
      text.add("cqe: " + completion.decoded());
      completion.request().dump().forEach(text::add);
      int shown = payloadBytes;
      if (shown > 0 && completion.payload().hasRemaining()) {
        text.add("payload=" + Payload.remainingIn(completion.payload()).quote(shown));
      }
    }
    output.warn(text.toString());
  }

  void showPayload(int bytes) {
    payloadBytes = bytes;
  }

  void tick() {
    endMinuteIfDue(System.nanoTime());
  }

  private synchronized boolean admit(long nowNanos) {
    endMinuteIfDue(nowNanos);
    if (reported == REPORTS_PER_MINUTE) {
      suppressed++;
      return false;
    }
    if (reported++ == 0) {
      minuteBeganNanos = nowNanos;
    }
    return true;
  }

  synchronized void endMinuteIfDue(long nowNanos) {
    if (reported > 0 && nowNanos - minuteBeganNanos >= TimeUnit.MINUTES.toNanos(1)) {
      if (suppressed > 0) {
        output.warn(
            "did not log "
                + Text.count(suppressed, "more error")
                + "; ringway-stats errors lists the latest");
      }
      reported = 0;
      suppressed = 0;
    }
  }
}
