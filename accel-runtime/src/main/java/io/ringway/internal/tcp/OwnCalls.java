package io.ringway.internal.tcp;

import static java.nio.channels.SelectionKey.OP_READ;

import java.io.IOException;
import java.util.concurrent.locks.LockSupport;

/**
 * Lets a stream's owner make its own system calls. A connection with no link then behaves exactly
 * as it would without Ringway, and the stream only counts. Each {@code begin} that says yes holds a
 * direction, which keeps it from switching until the matching {@code end}.
 */
public final class OwnCalls {
  /** From {@link #beginWait}: the wait is over, and no {@link #endWait} follows. */
  public static final long WAITED = 0;

  private static final long SHORTEST_NAP_NANOS = 1_000_000;
  private static final long LONGEST_NAP_NANOS = Inbound.LONGEST_NAP_MILLIS * 1_000_000L;

  private final Stream stream;
  private final Inbound inbound;
  private final Outbound outbound;

  /** Guarded by the inbound direction. */
  private long napNanos = SHORTEST_NAP_NANOS;

  OwnCalls(Stream stream, Inbound inbound, Outbound outbound) {
    this.stream = stream;
    this.inbound = inbound;
    this.outbound = outbound;
  }

  public boolean hasLink() {
    return stream.link() != null;
  }

  public boolean isOutputShut() {
    return outbound.isShut();
  }

  /**
   * Whether a write on the link has met a closed peer. Through the kernel it would draw a reset.
   */
  public boolean wouldBeReset() {
    return outbound.hasWrittenToClosedPeer();
  }

  /** Returns false if the stream must do this read. */
  public boolean beginRead() {
    return !hasLink() && !stream.isUpgradingEagerly() && hold(inbound);
  }

  /** Takes the bytes read, 0 if the call would have blocked, or less for any other outcome. */
  public void endRead(long read) {
    try {
      inbound.countKernelRead(read);
    } finally {
      inbound.leave();
    }
  }

  /** Returns false if the stream must do this write. */
  public boolean beginWrite() {
    if (hasLink()) {
      return false;
    }
    stream.upgrade().beforeWrite();
    return hold(outbound);
  }

  /** Takes what {@link #endRead} does. */
  public void endWrite(long written) {
    try {
      if (written >= 0) {
        outbound.countKernelWrite(written);
      }
    } finally {
      outbound.leave();
    }
  }

  private boolean hold(Direction direction) {
    direction.lock();
    boolean held = !hasLink() && !stream.isClosed();
    if (!held) {
      direction.leave();
    }
    return held;
  }

  /**
   * Waits on the link, or else returns for how long the owner may wait in the kernel. Either wait
   * may end early. The op is {@code OP_READ} or {@code OP_WRITE}.
   */
  public long beginWait(int op, long timeoutNanos) throws IOException {
    Direction direction = op == OP_READ ? inbound : outbound;
    long kernelNanos = WAITED;
    direction.lock();
    try {
      if (!stream.isClosed()) {
        kernelNanos = waitUnlessOnKernel(direction, timeoutNanos);
      }
      return kernelNanos;
    } finally {
      if (kernelNanos == WAITED) {
        direction.leave();
      }
    }
  }

  private long waitUnlessOnKernel(Direction direction, long timeoutNanos) throws IOException {
    if (!direction.isOnLink()) {
      direction.catchUpWithLink();
    }
    if (direction.isOnLink()) {
      direction.await(timeoutNanos);
      return WAITED;
    }
    if (direction == outbound || !(inbound.expectsSwitch() || inbound.isEndWithheld())) {
      return timeoutNanos;
    }
    // A switch makes no sound in the kernel, so a reader that expects one only naps there.
    long nanos = Math.min(napNanos, timeoutNanos);
    napNanos = Math.min(2 * napNanos, LONGEST_NAP_NANOS);
    if (inbound.isEndWithheld()) {
      LockSupport.parkNanos(nanos);
      return WAITED;
    }
    return nanos;
  }

  public void endWait(int op) {
    (op == OP_READ ? inbound : outbound).leave();
  }

  /** Returns whether the link's input has become ready during a spin. */
  public boolean spinForInput() throws IOException {
    inbound.lock();
    try {
      return !stream.isClosed() && inbound.isOnLink() && inbound.spin();
    } finally {
      inbound.leave();
    }
  }
}
