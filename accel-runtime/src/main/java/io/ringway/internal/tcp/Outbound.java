package io.ringway.internal.tcp;

import io.ringway.internal.jdk.SocketEvents;
import io.ringway.internal.spi.Buffers;
import io.ringway.internal.spi.Link;
import io.ringway.internal.spi.QuickWriter;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.writer.SocketSlot;
import io.ringway.internal.trace.Tracer;
import io.ringway.internal.waiting.OutOfLine;
import io.ringway.internal.waiting.Spinner;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousCloseException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The sending direction. It switches to the link between two writes, and back when the link has no
 * memory or the stream is held on the kernel.
 */
@SuppressWarnings("serial") // Never serialised.
final class Outbound extends KernelOutbound implements OutOfLine<ByteBuffer> {
  private @Nullable QuickWriter quick;

  private boolean kernelMayHoldBytes;
  private boolean endSent;
  private volatile boolean wroteToClosedPeer;
  private volatile boolean trimDue;

  Outbound(
      Stream stream, StreamOwner owner, KernelSocket kernel, SocketSlot counters, Spinner spin) {
    super(stream, owner, kernel, counters, spin);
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
      if (written && !tryCountQuickly(length)) {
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

  /** A write in any state. */
  @Override
  public long runOutOfLine(ByteBuffer source, long unused) throws IOException {
    enter();
    try {
      leaveIfHeld();
      long start = isOnLink() ? SocketEvents.beginWrite() : SocketEvents.NOT_RECORDED;
      long kernelBytesBefore = kernelBytes();
      return record(writeHoldingLock(source), start, kernelBytesBefore);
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
      leaveIfHeld();
      Link link = activeLink();
      if (link == null) {
        return writeKernel(sources, offset, count);
      }
      long start = SocketEvents.beginWrite();
      long kernelBytesBefore = kernelBytes();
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
          start, written - (kernelBytes() - kernelBytesBefore), stream.upgrade().remoteAddress());
    }
    return written;
  }

  void writeUrgent(int data) throws IOException {
    if (needsPlaceInStream(data)
        && runOutOfLine(ByteBuffer.wrap(new byte[] {(byte) data}), 0) == 0) {
      throw new IOException("Socket buffer full");
    }
  }

  /** Sends an urgent byte through the kernel, or says whether the link's reader would keep it. */
  private boolean needsPlaceInStream(int data) throws IOException {
    enter();
    try {
      Link link = activeLink();
      if (link == null) {
        sendUrgentThroughKernel(data);
        return false;
      }
      if (isShut()) {
        throw brokenPipe();
      }
      // Programs send one to learn whether the peer is still there.
      return link.isUrgentInlineAtPeer() || link.write(single, 0, 0) < 0;
    } finally {
      leave();
    }
  }

  boolean hasWrittenToClosedPeer() {
    return wroteToClosedPeer;
  }

  void requestTrim() {
    trimDue = true;
    requestChores();
  }

  @Override
  void catchUpWith(Link link) {
    leaveIfHeld();
    if (!isDecided()) {
      decide(link);
    }
    // Also for an output that stayed on the kernel: the peer words a later reset by it.
    if (isDecided() && isShut() && !endSent) {
      endSent = true;
      stream.tap().onOutputEnded();
      link.shutdownOutput();
    }
    if (trimDue) {
      trimDue = false;
      link.trim();
    }
  }

  /** The kernel knows nothing of writes that the link has taken for a peer that was gone. */
  private boolean mustLeave(Link link) {
    forgetAskToLeave();
    return stream.isHeldOnKernel() && !isOver() && !hasPeerStoppedReading(link);
  }

  private void leaveIfHeld() {
    Link link = activeLink();
    if (link != null && mustLeave(link) && link.tryLeave()) {
      returnToKernel();
    }
  }

  @Override
  void prepareForLink(Link link) {
    kernelMayHoldBytes = kernelBytes() > 0;
    quick = link.quickWriter();
    findCounters(Counter.TX_ACCELERATED_BYTES, Counter.TX_ACCELERATED_PACKETS);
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
      if (mustLeave(link) ? link.tryLeave() : link.leaveIfShortOfMemory()) {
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
}
