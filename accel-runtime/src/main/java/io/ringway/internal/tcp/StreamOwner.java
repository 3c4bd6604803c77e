package io.ringway.internal.tcp;

import io.ringway.internal.stats.Reason;
import java.nio.channels.AsynchronousCloseException;

/** What a stream needs from the socket that it serves. */
public interface StreamOwner {
  boolean isBlocking();

  /** False where the JDK's own code is above the stream, and tells Flight Recorder itself. */
  default boolean reportsToFlightRecorder() {
    return true;
  }

  /** Whether reads still get what has arrived once the input is shut, as from Linux itself. */
  default boolean readsPastShutdown() {
    return false;
  }

  /** Whether the program can hand the descriptor to native code, which is safe until the count. */
  default boolean exposesDescriptor() {
    return false;
  }

  /** Whether an interrupt ends the current thread's wait. */
  default boolean heedsInterrupts() {
    return true;
  }

  /** From now until {@link #endBlocking}, an interrupt of this thread closes the channel. */
  void beginBlocking();

  /** Throws ClosedByInterruptException if an interrupt closed the channel. */
  void endBlocking() throws AsynchronousCloseException;

  /** Gets what the socket will need on a link. Returns why it cannot, or {@link Reason#NONE}. */
  default Reason prepareForLink() {
    return Reason.NONE;
  }

  /** Makes each of the socket's selectors look at the stream again. Called by any thread. */
  void recheckInSelectors();
}
