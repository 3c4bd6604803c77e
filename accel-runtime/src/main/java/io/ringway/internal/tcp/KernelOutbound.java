package io.ringway.internal.tcp;

import io.ringway.internal.spi.Buffers;
import io.ringway.internal.spi.Link;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.writer.SocketSlot;
import io.ringway.internal.waiting.Spinner;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.channels.SelectionKey;

/**
 * The sending direction while it is on the kernel: it counts the bytes, and decides whether and
 * where to switch. A superclass and not a part, so that a write has one object less to load.
 */
@SuppressWarnings("serial") // Never serialised.
abstract sealed class KernelOutbound extends Direction permits Outbound {
  private static final String BROKEN_PIPE = "Broken pipe";

  private long kernelBytes;
  private boolean lostCount;
  private boolean decided;
  private volatile boolean sentUrgentData;
  private volatile boolean swallowedReset;

  KernelOutbound(
      Stream stream, StreamOwner owner, KernelSocket kernel, SocketSlot counters, Spinner spin) {
    super(stream, owner, kernel, counters, SelectionKey.OP_WRITE, spin);
  }

  /** Comes just before each switch to the link. */
  abstract void prepareForLink(Link link);

  /** All that the kernel has taken, in every stretch. */
  final long kernelBytes() {
    return kernelBytes;
  }

  /** Whether the reader has been told how the latest stretch on the kernel ends. */
  final boolean isDecided() {
    return decided;
  }

  /** One {@code sendfile}, for the holder of the lock, while this direction is on the kernel. */
  long sendFile(FileChannel file, long position, long count) throws IOException {
    try {
      long sent = kernel.sendFile(file, position, count);
      return sent == 0 && position >= file.size() ? 0 : countKernelWrite(sent);
    } catch (IOException e) {
      // An interrupt hides how much went, and JDK 17 and 21 leave the socket open after it.
      lostCount |= e instanceof ClosedByInterruptException;
      throw e instanceof ClosedChannelException || canRead(file, position) ? reconcile(e) : e;
    }
  }

  /** A failed {@code sendfile} does not say whose fault it was, and the file's is no reset. */
  private static boolean canRead(FileChannel file, long position) {
    try {
      file.read(ByteBuffer.allocate(1), position);
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  final void sendUrgentThroughKernel(int data) throws IOException {
    // The reader may or may not count this byte, so no count can mark a switch after it.
    sentUrgentData = true;
    kernel.sendUrgent(data);
    requestChores();
  }

  /**
   * Whether the kernel's one notice of a reset has gone to a write that had bytes to report
   * instead, or to the {@link ResetWatch}.
   */
  boolean hasSwallowedReset() {
    return swallowedReset;
  }

  /** Any thread may call it. */
  void onResetSwallowed() {
    swallowedReset = true;
  }

  boolean staysOnKernelForUrgentData() {
    return sentUrgentData;
  }

  /** An interrupt closes the kernel's channel first, and hides how much of that write went. */
  final boolean isOver() {
    return isShut() || stream.isClosed() || !kernel.isOpen();
  }

  final void decide(Link link) {
    // Read once: an invitation that comes between two reads would skip the look at the peer.
    boolean invited = isInvited(link);
    if (mustStay(link, invited)) {
      decided = true;
      link.announceSwitch(Link.NEVER);
      if (sentUrgentData) {
        counters.reason(Reason.URGENT_DATA);
      }
      stream.onOutputDecided();
    } else if (invited && !stream.isLinkFresh()) {
      switchNow(link);
    } else if (stream.isHeldOnKernel() && link.isSwitchInvited()) {
      link.passSwitch(); // Or a blocked reader would nap for as long as the hold lasts.
    }
  }

  private boolean isInvited(Link link) {
    return !stream.isHeldOnKernel() && link.isSwitchInvited();
  }

  private boolean mustStay(Link link, boolean invited) {
    return sentUrgentData || lostCount || isOver() || (invited && hasPeerStoppedReading(link));
  }

  private void switchNow(Link link) {
    decided = true;
    prepareForLink(link);
    link.announceSwitch(kernelBytes);
    switchTo(link);
    stream.onOutputDecided();
  }

  final void returnToKernel() {
    decided = false;
    switchToKernel();
  }

  /** The kernel alone knows whether such a peer has answered an earlier write with a reset. */
  final boolean hasPeerStoppedReading(Link link) {
    long code = link.write(single, 0, 0);
    return code < 0 && code != Link.BROKEN;
  }

  /** If the reader has invited a switch, this write's bytes bring it the news at no cost. */
  final long writeKernel(ByteBuffer[] sources, int offset, int count) throws IOException {
    Link link = decided ? null : stream.link();
    long length = link == null ? 0 : Buffers.remaining(sources, offset, count);
    if (link == null || length == 0 || !isInvited(link) || mustStay(link, true)) {
      return writeAllToKernel(sources, offset, count);
    }
    long promised = kernelBytes + length;
    link.promiseSwitch(promised);
    try {
      return writeAllToKernel(sources, offset, count);
    } finally {
      if (kernelBytes == promised) {
        switchNow(link);
      } else {
        link.promiseSwitch(0);
      }
    }
  }

  private long writeAllToKernel(ByteBuffer[] sources, int offset, int count) throws IOException {
    long total;
    try {
      total = countKernelWrite(kernel.write(sources, offset, count));
    } catch (IOException e) {
      throw reconcile(e);
    }
    return owner.isBlocking() ? total + writeRestToKernel(sources, offset, count) : total;
  }

  /**
   * For a write that has taken some bytes already. A reader's timed read makes the JDK's blocking
   * write return short, so this one loops.
   */
  final long writeRestToKernel(ByteBuffer[] sources, int offset, int count) throws IOException {
    long total = 0;
    try {
      for (boolean more = true;
          more && Buffers.remaining(sources, offset, count) > 0;
          more = owner.isBlocking()) {
        total += countKernelWrite(kernel.write(sources, offset, count));
      }
    } catch (ClosedByInterruptException e) {
      throw e;
    } catch (IOException e) {
      // As the kernel does, report the bytes that went, and leave the failure to the next call.
      if (!(e instanceof ClosedChannelException) && !BROKEN_PIPE.equals(e.getMessage())) {
        swallowedReset = true;
      }
    }
    return total;
  }

  /** While reads are on the link and writes on the kernel, a reset must still be told once. */
  private IOException reconcile(IOException kernelFailure) {
    Link link = stream.link();
    if (!(kernelFailure instanceof ClosedChannelException)) {
      boolean first = stream.takeResetNotice();
      if (first && swallowedReset) {
        return resetByPeer();
      }
      return first || link == null ? kernelFailure : brokenPipe();
    }
    if (link != null && isShut()) {
      swallowReset(link);
    }
    return kernelFailure;
  }

  /** After a shutdown a non-blocking JDK write still makes its call, and hides a reset. */
  final void swallowReset(Link link) {
    if (!owner.isBlocking() && link.write(single, 0, 0) == Link.RESET) {
      stream.takeResetNotice();
    }
  }

  final long countKernelWrite(long written) {
    if (written > 0) {
      kernelBytes += written;
      counters.add(Counter.TX_KERNEL_BYTES, written);
      counters.add(Counter.TX_KERNEL_PACKETS, 1);
      counters.recordSent(written);
      stream.onKernelTraffic();
    } else {
      counters.add(Counter.TX_WOULD_BLOCK, 1);
    }
    return written;
  }

  static IOException resetByPeer() {
    return new IOException("Connection reset by peer");
  }

  static IOException brokenPipe() {
    return new IOException(BROKEN_PIPE);
  }
}
