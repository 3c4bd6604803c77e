package io.ringway.internal.tcp;

import io.ringway.internal.spi.Buffers;
import io.ringway.internal.spi.Link;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.writer.SocketSlot;
import io.ringway.internal.waiting.Spinner;
import java.io.IOException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousCloseException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SelectionKey;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * The receiving direction while it is on the kernel: it reads exactly the announced count of bytes,
 * and then switches. A superclass and not a part, so that a read has one object less to load.
 */
@SuppressWarnings("serial") // Never serialised.
abstract sealed class KernelInbound extends Direction permits Inbound {
  /** From a kernel read: the next bytes are on the link. */
  static final long SWITCHED = Long.MIN_VALUE;

  static final int LONGEST_NAP_MILLIS = 32;

  private long kernelBytes;
  private boolean invited;
  private boolean invitedQuietly;
  private volatile boolean resetSeen;
  private volatile boolean endWithheld;

  KernelInbound(
      Stream stream, StreamOwner owner, KernelSocket kernel, SocketSlot counters, Spinner spin) {
    super(stream, owner, kernel, counters, SelectionKey.OP_READ, spin);
  }

  final void followToKernel(Link link) {
    // In this order, so that whoever asks finds a sender that has left, or else this on the kernel.
    switchToKernel();
    link.followToKernel();
    invited = false;
  }

  /** The kernel bytes still to be read ahead of the link's, or -1 if no switch is announced. */
  long kernelBytesLeft(Link link) {
    long announced = link.announcedKernelBytes();
    return announced < 0 ? -1 : announced - kernelBytes;
  }

  boolean hasSeenReset() {
    return resetSeen;
  }

  /** Whether the kernel's stream has ended, and reads return 0 until the announcement comes. */
  boolean isEndWithheld() {
    return endWithheld;
  }

  /**
   * Invites the switch unless the stream is held on the kernel, and makes it once the announced
   * bytes are read.
   */
  final void switchIfDue(Link link) {
    link.reportKernelBytesRead(kernelBytes);
    invite(link);
    long announced = link.announcedKernelBytes();
    if (announced == Link.PASSED) {
      link.followToKernel();
      invited = false;
      invite(link);
    }
    if (announced == Link.UNDECIDED
        && kernelBytes > 0
        && link.promisedKernelBytes() == kernelBytes) {
      announced = kernelBytes;
    }
    if (announced >= 0 && announced <= kernelBytes) {
      if (announced < kernelBytes) {
        link.abort();
      }
      switchTo(link);
    }
    if (endWithheld && !awaitsAnnouncement()) {
      withholdEnd(false);
    }
  }

  private void invite(Link link) {
    boolean quietly = stream.isLinkFresh();
    if (invited ? invitedQuietly == quietly : stream.isHeldOnKernel()) {
      return;
    }
    invited = true;
    invitedQuietly = quietly;
    if (quietly) {
      link.inviteSwitchQuietly();
    } else {
      link.inviteSwitch();
    }
  }

  final long readKernel(ByteBuffer target, long deadline) throws IOException {
    single[0] = target;
    try {
      return readKernel(single, 0, 1, deadline);
    } finally {
      single[0] = Buffers.EMPTY;
    }
  }

  final long readKernel(ByteBuffer[] targets, int offset, int count, long deadline)
      throws IOException {
    for (int napMillis = 1;
        !hasSwitched();
        napMillis = Math.min(2 * napMillis, LONGEST_NAP_MILLIS)) {
      long read;
      try {
        read = readThisStretch(targets, offset, count, deadline, napMillis);
      } catch (SocketTimeoutException napOver) {
        nanosUntil(deadline);
        continue;
      } catch (ClosedChannelException e) {
        throw e;
      } catch (IOException e) {
        if (awaitsAnnouncement()) {
          if (napForAnnouncement(deadline, napMillis)) {
            continue;
          }
          return 0;
        }
        // The peer may have switched, written and died, all during this read.
        if (hasSwitched()) {
          break;
        }
        // A reset is told once, and a write on the link may have been told already.
        resetSeen = stream.takeResetNotice() || resetSeen || stream.link() == null;
        if (resetSeen) {
          throw e;
        }
        return -1;
      }
      if (read < 0 && awaitsAnnouncement()) {
        if (napForAnnouncement(deadline, napMillis)) {
          continue;
        }
        return 0;
      }
      boolean switched = afterKernelRead(read);
      if (read > 0 || !switched) {
        return read;
      }
    }
    return SWITCHED;
  }

  /** Until then the kernel's end of the stream may hide bytes that are still on their way. */
  private boolean awaitsAnnouncement() {
    Link link = stream.link();
    return link != null
        && !isShut()
        && link.canKernelOvertakeAnnouncement()
        && announced() == Link.UNDECIDED;
  }

  /** Returns false, at once, on a non-blocking channel. The next kernel read sees any close. */
  private boolean napForAnnouncement(long deadline, int millis) throws SocketTimeoutException {
    if (owner.isBlocking()) {
      LockSupport.parkNanos(Math.min(nanosUntil(deadline), TimeUnit.MILLISECONDS.toNanos(millis)));
      return true;
    }
    if (!endWithheld) {
      withholdEnd(true);
    }
    return false;
  }

  /** The kernel reports its end as readable for ever, so a selector that asked it would spin. */
  private void withholdEnd(boolean withheld) {
    endWithheld = withheld;
    owner.recheckInSelectors();
  }

  /** The kernel may hold bytes of a later stretch too, which must wait for the link's. */
  private long readThisStretch(
      ByteBuffer[] targets, int offset, int count, long deadline, int napMillis)
      throws IOException {
    if (!invited) {
      return readKernelOnce(targets, offset, count, deadline, napMillis);
    }
    Link link = stream.requireLink();
    long announced = link.beforeKernelRead();
    try {
      if (announced < 0 || announced - kernelBytes >= Buffers.remaining(targets, offset, count)) {
        return readKernelOnce(targets, offset, count, deadline, napMillis);
      }
      ByteBuffer[] front = Buffers.front(targets, offset, announced - kernelBytes);
      if (front.length == 0 && stream.isClosed()) {
        throw new AsynchronousCloseException(); // A closed stream does not switch.
      }
      long read =
          front.length == 0 ? 0 : readKernelOnce(front, 0, front.length, deadline, napMillis);
      Buffers.skip(targets, offset, read);
      return read;
    } finally {
      link.afterKernelRead();
    }
  }

  /** A switch makes no sound in the kernel, so a reader that expects one only naps there. */
  private long readKernelOnce(
      ByteBuffer[] targets, int offset, int count, long deadline, int napMillis)
      throws IOException {
    boolean expectsSwitch = expectsSwitch();
    if (!owner.isBlocking() || (!expectsSwitch && deadline == FOREVER)) {
      return kernel.read(targets, offset, count);
    }
    long millis = expectsSwitch ? napMillis : Integer.MAX_VALUE;
    if (deadline != FOREVER) {
      long left = Math.max(0, deadline - System.nanoTime());
      millis = Math.min(millis, TimeUnit.NANOSECONDS.toMillis(left) + 1);
    }
    return kernel.readWithin(targets, offset, count, (int) millis);
  }

  /** The announcement may have come since the last look, so one that is due counts as expected. */
  final boolean expectsSwitch() {
    if (!invited) {
      return stream.isUpgradingEagerly();
    }
    long announced = announced();
    return announced != Link.NEVER && announced <= kernelBytes;
  }

  /** Returns whether the direction has switched. */
  private boolean afterKernelRead(long read) throws SocketException {
    countKernelRead(read);
    if (hasSwitched()) {
      return true;
    }
    if (read < 0
        && !isShut()
        && (resetSeen || announced() > kernelBytes || stream.takeHiddenReset())) {
      throw reset();
    }
    return false;
  }

  final void countKernelRead(long read) {
    if (read > 0) {
      kernelBytes += read;
      counters.add(Counter.RX_KERNEL_BYTES, read);
      counters.add(Counter.RX_KERNEL_PACKETS, 1);
      counters.recordReceived(read);
      stream.onKernelTraffic();
    } else if (read == 0) {
      counters.add(Counter.RX_WOULD_BLOCK, 1);
    }
  }

  private boolean hasSwitched() {
    Link link = stream.link();
    if (link != null) {
      catchUpWith(link);
    }
    return isOnLink();
  }

  private long announced() {
    Link link = stream.link();
    return link == null ? Link.UNDECIDED : link.announcedKernelBytes();
  }

  final SocketException reset() {
    resetSeen = true;
    return new SocketException("Connection reset");
  }
}
