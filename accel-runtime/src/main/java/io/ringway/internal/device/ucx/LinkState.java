package io.ringway.internal.device.ucx;

import io.ringway.internal.spi.Link;

/**
 * Where one {@link UcxLink} stands. It sends nothing: a transition returns whether a message or a
 * clean-up is now due. Transitions hold the fabric's lock. The volatile fields are also read
 * without it, by the stream and by the service thread.
 */
final class LinkState {
  /** This end's use of the link. It only moves forward. */
  private enum Life {
    IN_USE,
    CLOSED,
    /** The stream and its selectors have let go, but the peer may still lack bytes. */
    RELEASED,
    DISPOSED
  }

  /** Whether the peer's messages arrive. Nothing follows the last two. */
  private enum Contact {
    AWAITED,
    OPEN,
    NEVER_OPENED,
    BROKEN
  }

  /**
   * The switch of the input. An invitation holds back the kernel's end of the stream until it is
   * answered, so it waits for a peer that is attached, and so can answer.
   */
  private enum Invitation {
    NOT_YET_POSSIBLE,
    WAITING_FOR_PEER,
    POSSIBLE,
    SENT
  }

  /** The switch of the output. Staying on the kernel may be announced without an invitation. */
  private enum Announcement {
    UNINVITED,
    INVITED,
    SENT_UNINVITED,
    SENT
  }

  /** What has become of the output at the peer. */
  private enum Delivery {
    UNDER_WAY,
    COMPLETE,
    REFUSED,
    RESET
  }

  private volatile Life life = Life.IN_USE;
  private volatile Contact contact = Contact.AWAITED;
  private volatile Invitation invitation = Invitation.NOT_YET_POSSIBLE;
  private volatile Announcement announcement = Announcement.UNINVITED;
  private Delivery delivery = Delivery.UNDER_WAY;

  /** The peer's announcement. A break stores it ahead of {@link #contact}. */
  private volatile long announced = Link.UNDECIDED;

  /**
   * Whether the peer's announced stretch is over, though the reader may not have come to its end.
   */
  private boolean stretchEnded;

  /** Whether the peer has said that no stretch follows that one. */
  private boolean lastStretch;

  boolean isClosed() {
    return life != Life.IN_USE;
  }

  boolean isReleased() {
    Life now = life;
    return now == Life.RELEASED || now == Life.DISPOSED;
  }

  /** Returns false if it was closed already. */
  boolean close() {
    if (isClosed()) {
      return false;
    }
    life = Life.CLOSED;
    return true;
  }

  /** Follows a close. */
  void release() {
    if (life != Life.DISPOSED) {
      life = Life.RELEASED;
    }
  }

  /** Returns true once, when neither end needs the link's memory any more. */
  boolean tryDispose() {
    if (life != Life.RELEASED || !isFlushed()) {
      return false;
    }
    life = Life.DISPOSED;
    return true;
  }

  /** Whether the peer's OPEN has come, even if the link has broken since. */
  boolean isOpened() {
    Contact now = contact;
    return now == Contact.OPEN || now == Contact.BROKEN;
  }

  /** Whether nothing more will come from the peer. */
  boolean isBroken() {
    Contact now = contact;
    return now == Contact.NEVER_OPENED || now == Contact.BROKEN;
  }

  void onOpen() {
    if (contact == Contact.AWAITED) {
      contact = Contact.OPEN;
    }
  }

  /** This end gives up a link that no stream has. */
  void decline() {
    loseContact();
    close();
  }

  /** The peer has given up, so it never switched. */
  void onDecline() {
    announced = Link.NEVER;
    loseContact();
  }

  void breakOff() {
    if (announced == Link.UNDECIDED) {
      // An invited peer may have switched, unheard: then only a reset is safe, and 0 leads to one.
      announced = hasSentInvitation() ? 0 : Link.NEVER;
    }
    loseContact();
  }

  private void loseContact() {
    contact = isOpened() ? Contact.BROKEN : Contact.NEVER_OPENED;
  }

  /** Returns whether to send the invitation now. */
  boolean invite() {
    if (invitation == Invitation.POSSIBLE) {
      invitation = Invitation.SENT;
      return true;
    }
    if (invitation == Invitation.NOT_YET_POSSIBLE) {
      invitation = Invitation.WAITING_FOR_PEER;
    }
    return false;
  }

  /** Returns whether to send the invitation now. */
  boolean onPeerAttached() {
    if (invitation == Invitation.WAITING_FOR_PEER) {
      invitation = Invitation.SENT;
      return true;
    }
    if (invitation == Invitation.NOT_YET_POSSIBLE) {
      invitation = Invitation.POSSIBLE;
    }
    return false;
  }

  boolean hasSentInvitation() {
    return invitation == Invitation.SENT;
  }

  /**
   * Returns false if this is the peer's second announcement for a stretch, or an impossible one.
   */
  boolean onAnnouncement(long kernelBytes) {
    if (kernelBytes == Link.NEVER && stretchEnded && !lastStretch) {
      lastStretch = true;
      return true;
    }
    boolean passed = kernelBytes == Link.PASSED && hasSentInvitation();
    if (announced != Link.UNDECIDED || (kernelBytes < 0 && kernelBytes != Link.NEVER && !passed)) {
      return false;
    }
    stretchEnded = passed;
    announced = kernelBytes;
    return true;
  }

  /** Returns false unless the peer was on the link. */
  boolean onPeerLeft() {
    if (announced < 0 || stretchEnded) {
      return false;
    }
    stretchEnded = true;
    return true;
  }

  /** The reader has come to the end of the stretch, and may invite another. */
  void followToKernel() {
    invitation = Invitation.POSSIBLE;
    announced = lastStretch || isBroken() ? Link.NEVER : Link.UNDECIDED;
    stretchEnded = false;
  }

  /** The output has left the link or passed, and needs a new invitation. */
  void leave() {
    announcement = Announcement.UNINVITED;
  }

  long announced() {
    return announced;
  }

  void onInvitation() {
    announcement = hasAnnounced() ? Announcement.SENT : Announcement.INVITED;
  }

  boolean isInvited() {
    Announcement now = announcement;
    return (now == Announcement.INVITED || now == Announcement.SENT) && !isBroken();
  }

  /** Returns whether to send the announcement, which only the first call of a stretch does. */
  boolean announce() {
    if (hasAnnounced()) {
      return false;
    }
    announcement =
        announcement == Announcement.INVITED ? Announcement.SENT : Announcement.SENT_UNINVITED;
    return true;
  }

  private boolean hasAnnounced() {
    return announcement == Announcement.SENT || announcement == Announcement.SENT_UNINVITED;
  }

  /** The peer reads no more. Any code but a clean end counts as a reset. */
  void onStop(long code) {
    delivery = code == Link.ENDED ? Delivery.REFUSED : Delivery.RESET;
  }

  void onEndReceived() {
    if (delivery == Delivery.UNDER_WAY) {
      delivery = Delivery.COMPLETE;
    }
  }

  boolean hasPeerStoppedReading() {
    return delivery == Delivery.REFUSED || delivery == Delivery.RESET;
  }

  /** Whether the peer has every byte that it will ever read. */
  boolean isFlushed() {
    return delivery != Delivery.UNDER_WAY || isBroken();
  }

  /** 0 while writes may go on, and otherwise what they return. */
  int writeCode(boolean inputEndedCleanly) {
    if (delivery == Delivery.RESET) {
      return inputEndedCleanly ? Link.RESET_AFTER_END : Link.RESET;
    }
    if (delivery == Delivery.REFUSED) {
      return Link.ENDED;
    }
    return isBroken() || isClosed() ? Link.BROKEN : 0;
  }
}
