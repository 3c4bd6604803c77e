package io.ringway.internal.spi;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The sending half of a {@link Link}. One thread at a time calls it. */
public interface Sender {
  boolean isSwitchInvited();

  /**
   * Once for each stretch on the kernel. Takes the count of all its bytes so far or {@link
   * Link#NEVER}, and raises an event at the peer.
   */
  void announceSwitch(long kernelBytes);

  /** Answers an invitation with {@link Link#PASSED}, and raises an event at the peer. */
  void passSwitch();

  /**
   * Comes before a write to the kernel which, if it goes through whole, is this stretch's last. Its
   * bytes wake the reader, so the announcement that follows needs no event. After a short write, 0
   * takes the promise back.
   */
  default void promiseSwitch(long kernelBytes) {}

  /** Null if the link has no quicker way than {@link #write(ByteBuffer)}. */
  default @Nullable QuickWriter quickWriter() {
    return null;
  }

  /** Ends this stretch, unless that is not possible now. The next bytes go through the kernel. */
  boolean tryLeave();

  /** Returns the bytes taken, 0 if there is no room, or a negative code. */
  int write(ByteBuffer source);

  /** The gathering form of {@link #write(ByteBuffer)}. */
  long write(ByteBuffer[] sources, int offset, int count);

  boolean isUrgentInlineAtPeer();

  /**
   * After a write that took less than it was offered: ends this stretch if the link has no memory
   * for what the kernel would take. The next bytes then go through the kernel, until the next
   * switch.
   */
  default boolean leaveIfShortOfMemory() {
    return false;
  }

  /** Ends the output after the bytes written so far. */
  void shutdownOutput();

  /** Called about once a second. Gives back memory that an idle link does not need. */
  void trim();
}
