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

  /** Takes over one queue: in copy mode, unless zero-copy is asked for and the driver has it. */
  void bind(int interfaceIndex, int queue, boolean tryZeroCopy) throws IOException;

  /** Whether the NIC writes into the frames itself, all of the queue's traffic included. */
  boolean isZeroCopy();

  /** Has the kernel look at the send ring. Returns 0 or an errno, and allocates nothing. */
  int wakeSender();

  /** Has the driver look at the fill ring. */
  void wakeReceiver();

  /** The frames that the kernel has dropped: for want of room, or in copy mode of a buffer. */
  long drops() throws IOException;

  /** How often the kernel has found the fill ring empty. */
  long emptyFillRingLooks() throws IOException;

  /** Touching the frames or a ring after this crashes the JVM. */
  void close();
}
