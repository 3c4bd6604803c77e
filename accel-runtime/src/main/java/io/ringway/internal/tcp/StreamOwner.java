package io.ringway.internal.tcp;

import java.nio.channels.AsynchronousCloseException;

/** What a stream needs from the channel that it serves. */
public interface StreamOwner {
  boolean isBlocking();

  /** False under a {@link java.net.Socket}, whose streams tell Flight Recorder themselves. */
  default boolean reportsToFlightRecorder() {
    return true;
  }

  /** From now until {@link #endBlocking}, an interrupt of this thread closes the channel. */
  void beginBlocking();

  /** Throws ClosedByInterruptException if an interrupt closed the channel. */
  void endBlocking() throws AsynchronousCloseException;

  /** Makes each of the channel's selectors look at the stream again. Called by any thread. */
  void recheckInSelectors();
}
