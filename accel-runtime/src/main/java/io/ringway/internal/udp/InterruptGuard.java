package io.ringway.internal.udp;

import io.ringway.internal.jdk.JdkDatagramSocket;
import java.nio.channels.AsynchronousCloseException;
import java.nio.channels.DatagramChannel;

/**
 * Takes the interrupts of the JDK's channel. That would close its socket at once, and the kernel's
 * count of drops goes with the socket. Every call on it that may block must come between {@link
 * #enter} and {@link #leave}, or no interrupt ends it.
 */
final class InterruptGuard {
  private final DatagramChannel kernel;
  private final InterruptHook hook;
  private final boolean inCharge;

  /** The hook closes the channel, and must not wait for the blocked thread. */
  InterruptGuard(DatagramChannel kernel, InterruptHook hook) {
    this.kernel = kernel;
    this.hook = hook;
    inCharge = JdkDatagramSocket.makeUninterruptible(kernel);
  }

  /** Returns what {@link #leave} needs. */
  boolean enter() {
    boolean guarded = inCharge && kernel.isBlocking();
    if (guarded) {
      hook.arm();
    }
    return guarded;
  }

  /** For a finally block. After an interrupt it throws, in place of what the call threw. */
  void leave(boolean guarded) throws AsynchronousCloseException {
    if (guarded) {
      hook.disarm();
    }
  }
}
