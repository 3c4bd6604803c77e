package io.ringway.internal.spi;

import java.net.InetSocketAddress;
import java.nio.ByteBuffer;

/** One device's side of one datagram socket. The program's threads call it. */
public interface DatagramPort {
  /**
   * The socket has connected, disconnected, joined or left a group, or changed an option. Calls of
   * this and {@link #close} never overlap. No send or receive runs during the first two changes.
   */
  void onChanged(DatagramBinding before, DatagramBinding after);

  /** {@link DatagramEndpoint#isHeldOnKernel} may have changed. Any thread calls it, at any time. */
  void followHold();

  /** {@link DatagramEndpoint#recentSenders} has news. Called at most once a second. */
  default void onKernelSenders() {}

  /**
   * Takes a datagram and advances the buffer to its limit, or leaves both to the next device and
   * finally the kernel. One thread at a time calls it, with a resolved target that the socket's
   * connection allows. Length, family, port and the include and exclude rules are not checked.
   */
  boolean send(ByteBuffer datagram, InetSocketAddress target);

  /** The kernel's socket is closed, each source is stopped, and no send runs or will follow. */
  void close();
}
