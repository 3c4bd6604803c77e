package io.ringway.internal.spi;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The receiving half of a {@link Link}. One thread at a time calls it. */
public interface Receiver {
  /** Lets the peer's output switch, and raises an event at the peer. */
  void inviteSwitch();

  /** The same, but with no event if the peer can find the invitation at its next write. */
  default void inviteSwitchQuietly() {
    inviteSwitch();
  }

  /** The peer's promise, or 0. A reader that has got exactly so far may switch unannounced. */
  default long promisedKernelBytes() {
    return 0;
  }

  /** Null if the link has no quicker way than {@link #read}. */
  default @Nullable QuickReader quickReader() {
    return null;
  }

  /**
   * The peer's announcement: a count, or one of the three codes that {@link Link} has in its place.
   */
  long announcedKernelBytes();

  /**
   * Whether the kernel's end of the stream can arrive ahead of the announcement. Such a link sees
   * to it that one always follows an invitation, if only through the link's failure.
   */
  default boolean canKernelOvertakeAnnouncement() {
    return false;
  }

  /**
   * Comes before each read from the kernel after an invitation, and returns the announcement.
   * Without a count, the read cannot know where to stop, so the sender adds no further stretch
   * until {@link #afterKernelRead}.
   */
  long beforeKernelRead();

  void afterKernelRead();

  /**
   * All that has been read from the kernel. If this end dies, its peer knows what it left unread.
   */
  default void reportKernelBytesRead(long total) {}

  /**
   * Whether the peer ended in a reset, which the kernel cannot know if the cause lay on the link.
   */
  default boolean hasPeerReset() {
    return false;
  }

  /**
   * After {@link Link#LEFT} or {@link Link#PASSED}: begins the next stretch, with no invitation
   * yet.
   */
  void followToKernel();

  /** Returns the bytes read, 0 if none wait, or a negative code once all are read. */
  int read(ByteBuffer target);

  /** Makes the peer's writes end as they would after a clean close. */
  void refuseInput();
}
