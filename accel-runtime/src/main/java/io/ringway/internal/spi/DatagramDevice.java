package io.ringway.internal.spi;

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

  /** Brings the drop counters up to date, and disturbs no flow. */
  default void refreshDrops() {}

  /**
   * Counts the drops for the last time. What open sockets have yet to read becomes software drops.
   * Returns how many software drops were merely unread as the process exited. Called once, after
   * the program's shutdown hooks if the JDK allows that.
   */
  long settleAtExit();
}
