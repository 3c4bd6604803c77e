package io.ringway.internal.spi;

import java.io.IOException;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/**
 * A way to move a connection off the kernel. The service thread calls it, except where a method
 * says so.
 */
public interface Device {
  /** Comes ahead of {@link #upgrade}, on any thread. Null if the peer cannot be guessed. */
  default @Nullable Meeting meetKnownPeer(Connection connection) {
    return null;
  }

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

  /** For eager upgrades: does now what would otherwise hold up the first of them. */
  default void prepare() throws IOException {}

  /**
   * For eager upgrades: shows clients that this listener's connections will be upgraded at once.
   * Returns what ends that.
   */
  default Runnable advertise(InetSocketAddress listener) throws IOException {
    return () -> {};
  }

  /** Whether the peer is known to be upgrading this connection, so that a write may wait for it. */
  default boolean isPeerUpgrading(Connection connection) {
    return false;
  }
}
