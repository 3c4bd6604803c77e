package io.ringway.internal.os;

import java.io.IOException;
import java.nio.ByteBuffer;

/** An AF_XDP socket, with frames (a UMEM) and four rings of its own. */
public interface XdpSocket {
  /** A ring that is shared with the kernel, in native byte order, and where its parts lie. */
  record Ring(ByteBuffer memory, int producer, int consumer, int flags, int entries, int depth) {}

  int fd();

  /** The frames, in network byte order. */
  ByteBuffer frames();

  Ring fillRing();

  Ring receiveRing();

  Ring sendRing();

  Ring completionRing();

  /** Takes over one queue, without copies if the driver can. */
  void bind(int interfaceIndex, int queue) throws IOException;

  /** Has the kernel look at the send ring. Returns 0 or an errno, and allocates nothing. */
  int wakeSender();

  /** Has the driver look at the fill ring. */
  void wakeReceiver();

  /** The frames that the kernel has dropped for want of a buffer or of room in the ring. */
  long drops() throws IOException;

  /** Touching the frames or a ring after this crashes the JVM. */
  void close();
}
