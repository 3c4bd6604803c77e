package io.ringway.internal.spi;

import io.ringway.internal.waiting.Arm;
import io.ringway.internal.waiting.Doorbells;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A queue of datagrams for one socket, which a device has offered. Nothing here blocks. */
public interface DatagramSource {
  /**
   * From now on every receive looks at this source, so the device may steer datagrams to it. Until
   * then a thread may be asleep in the kernel alone. What the kernel holds when the first datagram
   * shows here is delivered ahead of it.
   */
  void start();

  /**
   * Moves the oldest datagram into the buffer, cut to its room, and returns its sender, or null if
   * none waits. Called by one thread at a time, between {@link #start} and {@link #stop}.
   */
  @Nullable InetSocketAddress receive(ByteBuffer target);

  /** Whether a datagram waits. Any thread that holds a reference may ask, even after the stop. */
  boolean isReady();

  /** Whether senders have gone back to the kernel, so that what waits here is the older. */
  default boolean isEnding() {
    return false;
  }

  /**
   * Returns the means for one selector, or the socket's blocked thread, to learn of datagrams. It
   * may add a {@link Doorbell} to the others. The caller holds a reference until it has closed it.
   */
  Arm openArm(Doorbells doorbells, Runnable onReady);

  /** No receive will follow: the source was withdrawn, or the socket has closed. Called once. */
  void stop();

  /** Keeps the memory mapped, unless the last reference is gone. The device holds one till stop. */
  boolean retain();

  void release();
}
