package io.ringway.internal.spi;

/**
 * A device's end of one accelerated connection: a byte stream each way. Nothing here blocks, apart
 * from {@link #sleep}. Every caller holds a reference (see {@link #retain}).
 *
 * <p>Each direction is a sequence of stretches, on the kernel and on the link in turn. The receiver
 * invites each switch to the link, and the sender announces how many bytes the kernel has carried
 * until then. A sender may also leave the link, which the receiver learns after its last byte
 * there.
 */
public interface Link extends Sender, Receiver, LinkControl {
  /** In place of a count of kernel bytes: the writer has not decided yet. */
  long UNDECIDED = -1;

  /** In place of a count of kernel bytes: the direction stays on the kernel. */
  long NEVER = -2;

  /**
   * In place of a count of kernel bytes: this invitation is turned down, but a later one may not
   * be.
   */
  long PASSED = -3;

  /** From a read, the clean end of the stream; from a write, a peer that has closed cleanly. */
  int ENDED = -1;

  /** The peer has reset the connection. */
  int RESET = -2;

  /** The link has failed, and bytes may be missing. */
  int BROKEN = -3;

  /** From a write: the peer ended its output, then reset the connection. */
  int RESET_AFTER_END = -4;

  /** From a read: the sender has gone back to the kernel, and all that it wrote here is read. */
  int LEFT = -5;
}
