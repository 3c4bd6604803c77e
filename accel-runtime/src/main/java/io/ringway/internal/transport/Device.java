package io.ringway.internal.transport;

import java.io.IOException;

/** A way to move a connection off the kernel. It is called on the service thread alone. */
public interface Device {
  /** Whether the peer's address is one that this device serves. Loads no native code. */
  boolean reaches(Connection connection);

  /**
   * Begins a handshake, which ends in {@link Connection#attach} or {@link Connection#fallBack}.
   *
   * @throws IOException if the device's native code cannot be loaded
   */
  void upgrade(Connection connection) throws IOException;

  /** Gives up the handshake of a connection that has closed, if one is under way. */
  void withdraw(Connection connection);

  /** Whether the peer has yet to accept this connection or has closed it, as far as is known. */
  boolean isPeerUnattended(Connection connection);
}
