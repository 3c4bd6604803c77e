package io.ringway.internal.udp;

import java.io.Closeable;
import java.nio.channels.AsynchronousCloseException;

/** Hears of a blocked thread's interrupt. The JDK tells only channels, so the shim provides it. */
public interface InterruptHook {
  /** Makes a hook that closes the resource, on the interrupting thread. */
  interface Factory {
    InterruptHook closing(Closeable resource);
  }

  /** From now on an interrupt of this thread, also a pending one, sets the hook off. */
  void arm();

  /** Throws ClosedByInterruptException if this thread's interrupt has set the hook off. */
  void disarm() throws AsynchronousCloseException;
}
