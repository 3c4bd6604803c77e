package io.ringway.internal.udp;

import io.ringway.internal.jdk.JdkDatagramSocket;
import io.ringway.internal.jdk.VirtualThreads;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.channels.AsynchronousCloseException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.DatagramChannel;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * What an interrupt does to a socket. It closes a channel. A {@code DatagramSocket} ignores it,
 * unless a virtual thread has to wait.
 *
 * <p>The JDK would close a channel's socket at once, and the kernel's count of drops goes with the
 * socket. So this takes the interrupts of the JDK's channel. Every call on it that may block must
 * come between {@link #enter} and {@link #leave}, or no interrupt ends it.
 */
final class InterruptGuard {
  private final DatagramChannel kernel;
  private final boolean ofChannel;

  /** Null where the JDK's channel is left to deal with interrupts itself. */
  private final @Nullable InterruptHook hook;

  /**
   * @param hook closes the channel, and must not wait for the blocked thread. A {@code
   *     DatagramSocket} has none.
   */
  InterruptGuard(DatagramChannel kernel, @Nullable InterruptHook hook) {
    this.kernel = kernel;
    ofChannel = hook != null;
    this.hook = ofChannel && JdkDatagramSocket.makeUninterruptible(kernel) ? hook : null;
  }

  /** Returns what {@link #leave} needs. */
  boolean enter() {
    if (hook == null || !kernel.isBlocking()) {
      return false;
    }
    hook.arm();
    return true;
  }

  /** For a finally block. After an interrupt it throws, in place of what the call threw. */
  void leave(boolean guarded) throws AsynchronousCloseException {
    if (guarded && hook != null) {
      hook.disarm();
    }
  }

  /** Blocking I/O on an interrupted thread closes a channel, even when it need not wait. */
  void beforeBlockingIo() throws ClosedByInterruptException {
    if (ofChannel && Thread.currentThread().isInterrupted()) {
      throw new ClosedByInterruptException();
    }
  }

  /** Throws what the JDK's channel would, if an interrupt ends this thread's wait. */
  void whileWaiting() throws IOException {
    if (endsWait()) {
      throw ofChannel ? new ClosedByInterruptException() : new InterruptedIOException();
    }
  }

  boolean endsWait() {
    return Thread.currentThread().isInterrupted() && !areIgnored();
  }

  /** Whether this thread has an interrupt that it must sleep through. */
  boolean hasIgnoredOne() {
    return Thread.currentThread().isInterrupted() && areIgnored();
  }

  /** A short sleep. An ignored interrupt is hidden meanwhile, or no nap would last. */
  void nap(long nanos) {
    boolean hidden = areIgnored() && Thread.interrupted();
    LockSupport.parkNanos(nanos);
    if (hidden) {
      Thread.currentThread().interrupt();
    }
  }

  private boolean areIgnored() {
    return !ofChannel && !VirtualThreads.isCurrentVirtual();
  }
}
