package io.ringway.internal.os;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.IntConsumer;

/** A non-blocking Unix stream that also carries descriptors, for one thread at a time. */
public interface ControlSocket extends AutoCloseable {
  int fd();

  /** The peer's effective uid when it connected or listened, as the kernel vouches for it. */
  int peerUid();

  /** The peer's pid, or 0 if it is outside this pid namespace. */
  int peerPid();

  /** The peer's path, or a zero and its abstract name, or no bytes if it has no name. */
  byte[] peerName();

  /**
   * Sends some of the bytes, advances the position and returns their number, 0 if the socket is
   * full. Copies of the descriptors ride on the first byte, so they went unless the result is 0.
   */
  int send(ByteBuffer bytes, int[] fds) throws IOException;

  /**
   * Returns the number of bytes read, 0 if there are none now, or -1 at the end or after a reset.
   * The consumer owns each descriptor that it is given. Those for which the process had no room are
   * lost.
   */
  int receive(ByteBuffer into, IntConsumer fds) throws IOException;

  /** A second call does nothing. */
  @Override
  void close();
}
