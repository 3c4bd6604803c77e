package io.ringway.internal.transport;

import io.ringway.internal.stats.DataPath;
import java.nio.ByteBuffer;
import java.util.function.BooleanSupplier;

/**
 * A device's end of one accelerated connection: a byte stream each way. Nothing here blocks, apart
 * from {@link #sleep}.
 *
 * <p>Methods marked <em>receiver</em> or <em>sender</em> are called by one thread at a time for
 * that direction; the others by any thread. Every caller holds a reference (see {@link #retain}).
 * An {@code op} is {@code SelectionKey.OP_READ} or {@code OP_WRITE}.
 */
public interface Link {
  /** In place of a count of kernel bytes: the writer has not decided yet. */
  long UNDECIDED = -1;

  /** In place of a count of kernel bytes: the direction stays on the kernel. */
  long NEVER = -2;

  /** From a read, the clean end of the stream; from a write, a peer that has closed cleanly. */
  int ENDED = -1;

  /** The peer has reset the connection. */
  int RESET = -2;

  /** The link has failed, and bytes may be missing. */
  int BROKEN = -3;

  /** From a write: the peer ended its output, then reset the connection. */
  int RESET_AFTER_END = -4;

  DataPath path();

  /** Receiver. Lets the peer's output switch, and raises an event at the peer. */
  void inviteSwitch();

  boolean isSwitchInvited();

  /** Sender, once. Takes a count or {@link #NEVER}, and raises an event at the peer. */
  void announceSwitch(long kernelBytes);

  /** Receiver. The peer's announcement: a count, {@link #NEVER} or {@link #UNDECIDED}. */
  long announcedKernelBytes();

  /**
   * Whether the kernel's end of the stream can arrive ahead of the announcement. Such a link sees
   * to it that one always follows an invitation, if only through the link's failure.
   */
  default boolean canKernelOvertakeAnnouncement() {
    return false;
  }

  /** Receiver. Returns the bytes read, 0 if none wait, or a negative code once all are read. */
  int read(ByteBuffer target);

  /** Sender. Returns the bytes taken, 0 if there is no room, or a negative code. */
  int write(ByteBuffer source);

  /** Sender. The gathering form of {@link #write(ByteBuffer)}. */
  long write(ByteBuffer[] sources, int offset, int count);

  /**
   * Loads the cache lines that a read and a write will use, so that their misses overlap. The
   * result means nothing, but a caller that dropped it would let the compiler drop the loads.
   */
  default long warm() {
    return 0;
  }

  /** Whether a read or a write would return anything but 0. */
  boolean isReady(int op);

  /** Bytes that have arrived and are not read yet. */
  long unreadBytes();

  /** Bytes written that the peer has not read yet. */
  long undeliveredBytes();

  /** Tells the peer whether this end reads urgent bytes in line. */
  void setUrgentInline(boolean inline);

  boolean isUrgentInlineAtPeer();

  /** Sender. Ends the output after the bytes written so far. */
  void shutdownOutput();

  /** Receiver. Makes the peer's writes end as they would after a clean close. */
  void refuseInput();

  /** Sender and receiver, once. Ends both directions, cleanly or with a reset. */
  void close(boolean reset);

  /** Fails the link at both ends. */
  void abort();

  /**
   * Service thread. The kernel's connection has been reset from outside. Unless the peer has closed
   * already, both ends read what has arrived, and then see a reset.
   */
  void sever();

  /** Sender, about once a second. Gives back memory that an idle link does not need. */
  void trim();

  /** Returns the means for one selector to learn, through {@code onReady}, of this link. */
  Alarm openAlarm(Waiter waiter, Runnable onReady);

  /** Asks for one {@link Connection#onLinkEvent} when {@code op} is ready. Look again after it. */
  void armEvent(int op);

  /**
   * Blocks a platform thread until {@code op} may be ready, {@link #wakeSleepers} is called or the
   * time (0 for no limit) has passed. Does not block if {@code done} holds once the link is armed.
   */
  void sleep(int op, BooleanSupplier done, long timeoutNanos);

  void wakeSleepers();

  /** Takes a reference, unless the last one is gone. A new link has one, which its stream owns. */
  boolean retain();

  void release();

  /** One link in one selector. Used by the selecting thread alone. */
  interface Alarm {
    /** Asks for one call of {@code onReady} when one of the ops is ready. Look again after it. */
    void arm(int ops);

    void close();
  }
}
