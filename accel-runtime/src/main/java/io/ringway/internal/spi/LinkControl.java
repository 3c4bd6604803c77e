package io.ringway.internal.spi;

import io.ringway.internal.stats.DataPath;
import io.ringway.internal.waiting.Arm;
import io.ringway.internal.waiting.Doorbells;
import java.util.function.BooleanSupplier;

/**
 * What any thread may ask of a {@link Link}: its readiness, the ways to wait for it, and its end.
 * An {@code op} is {@code SelectionKey.OP_READ} or {@code OP_WRITE}.
 */
public interface LinkControl {
  DataPath path();

  /** Whether a read or a write would return anything but 0. Also takes {@link Watch#OP_END}. */
  boolean isReady(int op);

  /** Bytes that have arrived and are not read yet. */
  long unreadBytes();

  /** Bytes written that the peer has not read yet. */
  long undeliveredBytes();

  /** Whether the kernel's bytes follow those that have arrived here. */
  boolean hasSenderLeft();

  /**
   * The sizes of this end's socket buffers, as Java reports them. They bound what a writer gets in.
   *
   * @param sendBytes 0 unless the program has set it, since the kernel otherwise grows the buffer
   */
  default void setBufferSizes(int sendBytes, int receiveBytes) {}

  /** Asks the peer to keep its output on the kernel, or takes that back. Raises an event there. */
  void holdPeerOnKernel(boolean held);

  boolean isHeldByPeer();

  /** The kernel's connection is gone, but the link goes on. Raises an event at the peer. */
  void reportKernelLost();

  /** Whether either end has reported that, so that a hold has no way back to the kernel. */
  boolean isKernelLost();

  /** Tells the peer whether this end reads urgent bytes in line. */
  void setUrgentInline(boolean inline);

  /** Returns the means for one selector to learn, through {@code onReady}, of this link. */
  Arm openArm(Doorbells doorbells, Runnable onReady);

  /** Asks for one {@link Connection#onLinkEvent} when {@code op} is ready. Look again after it. */
  void armEvent(int op);

  /**
   * Blocks a platform thread until {@code op} may be ready, {@link #wakeSleepers} is called or the
   * time (0 for no limit) has passed. Does not block if {@code done} holds once the link is armed.
   */
  void sleep(int op, BooleanSupplier done, long timeoutNanos);

  void wakeSleepers();

  /** Called once, after the last read and write. Ends both directions, cleanly or with a reset. */
  void close(boolean reset);

  /** Fails the link at both ends. */
  void abort();

  /**
   * Service thread. The kernel's connection has been reset from outside. Unless the peer has closed
   * already, both ends read what has arrived, and then see a reset.
   */
  void sever();

  /** Takes a reference, unless the last one is gone. A new link has one, which its stream owns. */
  boolean retain();

  void release();
}
