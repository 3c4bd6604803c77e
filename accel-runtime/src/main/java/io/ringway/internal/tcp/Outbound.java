package io.ringway.internal.tcp;

import io.ringway.internal.jdk.SocketEvents;
import io.ringway.internal.spi.Buffers;
import io.ringway.internal.spi.Link;
import io.ringway.internal.spi.QuickWriter;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.writer.SocketSlot;
import io.ringway.internal.trace.Tracer;
import io.ringway.internal.waiting.Spinner;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousCloseException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.channels.SelectionKey;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The sending direction. It switches to the link between two writes, and back when the link has no
 * memory or the stream is held on the kernel.
 */
@SuppressWarnings("serial") // Never serialised.
final class Outbound extends Direction {
  private static final String BROKEN_PIPE = "Broken pipe";

  private final KernelSocket kernel;
  private final SocketSlot counters;
  private final ByteBuffer[] single = new ByteBuffer[1];

  private @Nullable QuickWriter quick;
  private long kernelBytes;
  private boolean lostCount;
  private boolean decided;
  private volatile boolean sentUrgentData;
  private boolean kernelMayHoldBytes;
  private boolean endSent;
  private boolean wroteToClosedPeer;
  private volatile boolean trimDue;
  private volatile boolean swallowedReset;

  Outbound(
      Stream stream, StreamOwner owner, KernelSocket kernel, SocketSlot counters, Spinner spin) {
    super(stream, owner, SelectionKey.OP_WRITE, spin);
    this.kernel = kernel;
    this.counters = counters;
  }

  /** The usual write, which takes all of the bytes. Returns false having taken none. */
  boolean writeQuickly(ByteBuffer source, boolean blocking) {
    if (!isUnobserved(blocking) || !tryEnterQuickly()) {
      return false;
    }
    QuickWriter writer = Objects.requireNonNull(quick);
    try {
      int length = source.remaining();
      boolean written = writer.tryWrite(source);
      if (written) {
        counters.countAcceleratedWrite(length);
      }
      return written;
    } finally {
      leaveQuickly(writer);
    }
  }

  @Override
  protected boolean isUsual() {
    return quick != null && !kernelMayHoldBytes && !stream.isHeldOnKernel() && super.isUsual();
  }

  int write(ByteBuffer source) throws IOException {
    enter();
    try {
      long start = isOnLink() ? SocketEvents.beginWrite() : SocketEvents.NOT_RECORDED;
      long kernelBytesBefore = kernelBytes;
      return (int) record(writeHoldingLock(source), start, kernelBytesBefore);
    } finally {
      leave();
    }
  }

  int writeHoldingLock(ByteBuffer source) throws IOException {
    Link link = activeLink();
    int taken = 0;
    if (link != null) {
      beginLinkWrite(link);
      taken = source.hasRemaining() ? give(link, source) : 0;
      if (taken >= 0 && !source.hasRemaining()) {
        return (int) countLinkWrite(taken);
      }
    }
    single[0] = source;
    try {
      return (int)
          (link == null ? writeKernel(single, 0, 1) : finishLinkWrite(link, single, 0, 1, taken));
    } finally {
      single[0] = Buffers.EMPTY;
    }
  }

  long write(ByteBuffer[] sources, int offset, int count) throws IOException {
    enter();
    try {
      Link link = activeLink();
      if (link == null) {
        return writeKernel(sources, offset, count);
      }
      long start = SocketEvents.beginWrite();
      long kernelBytesBefore = kernelBytes;
      beginLinkWrite(link);
      if (Buffers.remaining(sources, offset, count) == 0) {
        return record(0, start, kernelBytesBefore);
      }
      long taken = give(link, sources, offset, count, 0);
      return record(finishLinkWrite(link, sources, offset, count, taken), start, kernelBytesBefore);
    } finally {
      leave();
    }
  }

  /** The JDK has recorded any part that went through the kernel. */
  private long record(long written, long start, long kernelBytesBefore) {
    if (start != SocketEvents.NOT_RECORDED && owner.reportsToFlightRecorder()) {
      SocketEvents.endWrite(
          start, written - (kernelBytes - kernelBytesBefore), stream.upgrade().remoteAddress());
    }
    return written;
  }

  /** One {@code sendfile}, for the holder of the lock, while this direction is on the kernel. */
  long sendFile(FileChannel file, long position, long count) throws IOException {
    try {
      long sent = file.transferTo(position, count, kernel.channel());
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

  void writeUrgent(int data) throws IOException {
    if (needsPlaceInStream(data) && write(ByteBuffer.wrap(new byte[] {(byte) data})) == 0) {
      throw new IOException("Socket buffer full");
    }
  }

  /** Sends an urgent byte through the kernel, or says whether the link's reader would keep it. */
  private boolean needsPlaceInStream(int data) throws IOException {
    enter();
    try {
      Link link = activeLink();
      if (link == null) {
        // The reader may or may not count this byte, so no count can mark a switch after it.
        sentUrgentData = true;
        kernel.channel().socket().sendUrgentData(data);
        requestChores();
        return false;
      }
      if (isShut()) {
        throw brokenPipe();
      }
      return link.isUrgentInlineAtPeer();
    } finally {
      leave();
    }
  }

  /** Whether a write took the kernel's one notice of a reset, but had bytes to report instead. */
  boolean hasSwallowedReset() {
    return swallowedReset;
  }

  boolean staysOnKernelForUrgentData() {
    return sentUrgentData;
  }

  void requestTrim() {
    trimDue = true;
    requestChores();
  }

  @Override
  void catchUpWith(Link link) {
    if (isOnLink() && stream.isHeldOnKernel() && !isOver() && link.tryLeave()) {
      returnToKernel();
    }
    if (!decided) {
      decide(link);
    }
    // Also for an output that stayed on the kernel: the peer words a later reset by it.
    if (decided && isShut() && !endSent) {
      endSent = true;
      stream.tap().onOutputEnded();
      link.shutdownOutput();
    }
    if (trimDue) {
      trimDue = false;
      link.trim();
    }
  }

  /** An interrupt closes the kernel's channel first, and hides how much of that write went. */
  private boolean isOver() {
    return isShut() || stream.isClosed() || !kernel.channel().isOpen();
  }

  private void decide(Link link) {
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
    kernelMayHoldBytes = kernelBytes > 0;
    quick = link.quickWriter();
    link.announceSwitch(kernelBytes);
    switchTo(link);
    stream.onOutputDecided();
  }

  private void returnToKernel() {
    decided = false;
    switchToKernel();
  }

  /** The kernel alone knows whether such a peer has answered an earlier write with a reset. */
  private boolean hasPeerStoppedReading(Link link) {
    long code = link.write(single, 0, 0);
    return code < 0 && code != Link.BROKEN;
  }

  /** If the reader has invited a switch, this write's bytes bring it the news at no cost. */
  private long writeKernel(ByteBuffer[] sources, int offset, int count) throws IOException {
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
  private long writeRestToKernel(ByteBuffer[] sources, int offset, int count) throws IOException {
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
  private void swallowReset(Link link) {
    if (!owner.isBlocking() && link.write(single, 0, 0) == Link.RESET) {
      stream.takeResetNotice();
    }
  }

  private long countKernelWrite(long written) {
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

  private void beginLinkWrite(Link link) throws IOException {
    if (owner.isBlocking()) {
      failIfInterrupted();
    }
    if (isShut()) {
      swallowReset(link);
      throw new AsynchronousCloseException();
    }
    if (kernelMayHoldBytes) {
      kernelMayHoldBytes = false;
      kernel.push();
    }
  }

  /** Like the kernel, reports the bytes already taken and leaves a failure to the next write. */
  private long finishLinkWrite(Link link, ByteBuffer[] sources, int offset, int count, long taken)
      throws IOException {
    if (taken < 0) {
      return writeToAbsentPeer((int) taken, sources, offset, count);
    }
    long total = taken;
    while (Buffers.remaining(sources, offset, count) > 0) {
      if (link.leaveIfShortOfMemory()) {
        return finishOnKernel(sources, offset, count, countLinkWrite(total));
      }
      if (!owner.isBlocking()) {
        break;
      }
      await(FOREVER);
      if (stream.isClosed() || isShut()) {
        if (total == 0) {
          throw new AsynchronousCloseException();
        }
        break;
      }
      long more = give(link, sources, offset, count, total);
      if (more < 0) {
        if (total == 0) {
          return writeToAbsentPeer((int) more, sources, offset, count);
        }
        break;
      }
      total += more;
    }
    if (total == 0) {
      counters.add(Counter.TX_WOULD_BLOCK, 1);
    }
    return countLinkWrite(total);
  }

  private long finishOnKernel(ByteBuffer[] sources, int offset, int count, long taken)
      throws IOException {
    returnToKernel();
    return taken == 0
        ? writeKernel(sources, offset, count)
        : taken + writeRestToKernel(sources, offset, count);
  }

  private int give(Link link, ByteBuffer source) {
    return Tracer.isOn() ? stream.tap().write(link, source) : link.write(source);
  }

  private long give(Link link, ByteBuffer[] sources, int offset, int count, long uncounted) {
    return Tracer.isOn()
        ? stream.tap().write(link, sources, offset, count, uncounted)
        : link.write(sources, offset, count);
  }

  private long countLinkWrite(long written) {
    if (written > 0) {
      counters.countAcceleratedWrite(written);
    }
    return written;
  }

  /** TCP learns of a clean close only by writing, so the first write after one succeeds. */
  private long writeToAbsentPeer(int code, ByteBuffer[] sources, int offset, int count)
      throws IOException {
    if (code == Link.ENDED && !wroteToClosedPeer) {
      wroteToClosedPeer = true;
      long offered = Buffers.remaining(sources, offset, count);
      Buffers.skip(sources, offset, offered);
      return countLinkWrite(offered);
    }
    if ((code == Link.RESET || code == Link.BROKEN) && stream.takeResetNotice()) {
      throw resetByPeer();
    }
    throw brokenPipe();
  }

  private static IOException resetByPeer() {
    return new IOException("Connection reset by peer");
  }

  private static IOException brokenPipe() {
    return new IOException(BROKEN_PIPE);
  }
}
