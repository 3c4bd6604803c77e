package io.ringway.internal.transport;

import java.net.InetAddress;
import org.jspecify.annotations.Nullable;

/** A way to move datagrams past the kernel. Making one must be cheap, and load no native code. */
public interface DatagramDevice {
  /** Called on the program's thread before an explicit bind, for whatever is slow to set up. */
  default void prepareFor(InetAddress local) {}

  /**
   * Called on the program's thread when a socket has been bound, explicitly or not, unless upgrades
   * are off. Returns null if the device will never serve this socket.
   */
  @Nullable DatagramPort open(DatagramEndpoint socket);

  /**
   * Brings the drop counters up to date for the exit report. What open sockets have yet to read
   * becomes software drops: returns how many this call added. Called by one exit hook at a time.
   */
  long settleAtExit();
}
