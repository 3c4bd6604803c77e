package io.ringway.internal.tcp;

import io.ringway.internal.jdk.RawMemory;
import io.ringway.internal.jdk.SocketEvents;
import io.ringway.internal.spi.Buffers;
import io.ringway.internal.spi.Link;
import io.ringway.internal.spi.QuickLane;
import io.ringway.internal.spi.QuickReader;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.writer.SocketSlot;
import io.ringway.internal.trace.Tracer;
import io.ringway.internal.waiting.OutOfLine;
import io.ringway.internal.waiting.Spinner;
import java.io.IOException;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousCloseException;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The receiving direction. It reads the link, and leaves the stretches on the kernel to its
 * superclass.
 */
@SuppressWarnings("serial") // Never serialised.
final class Inbound extends KernelInbound implements OutOfLine<ByteBuffer> {
  private @Nullable QuickReader quick;

  // See QuickLane.addressOf.
  private long wouldBlockCount;

  private boolean refusing;

  Inbound(
      Stream stream, StreamOwner owner, KernelSocket kernel, SocketSlot counters, Spinner spin) {
    super(stream, owner, kernel, counters, spin);
  }

  /** The usual read, or else {@link QuickReader#DECLINED}. It never waits. */
  int readQuickly(ByteBuffer target, boolean blocking) {
    if (!isUnobserved(blocking) || !tryEnterQuickly()) {
      return QuickReader.DECLINED;
    }
    QuickReader reader = Objects.requireNonNull(quick);
    try {
      int read = reader.tryRead(target);
      if (read > 0) {
        count(read);
      } else if (blocking) {
        return QuickReader.DECLINED;
      } else if (read == 0) {
        countWouldBlock();
      }
      return read;
    } finally {
      leaveQuickly(reader);
    }
  }

  private void count(int bytes) {
    if (!tryCountQuickly(bytes)) {
      counters.countAcceleratedRead(bytes);
    }
  }

  private void countWouldBlock() {
    if (wouldBlockCount == 0) {
      counters.add(Counter.RX_WOULD_BLOCK, 1);
    } else {
      RawMemory.addToLong(wouldBlockCount, 1);
    }
  }

  @Override
  protected boolean isUsual() {
    return quick != null && !hasSeenReset() && super.isUsual();
  }

  /** A read in any state. */
  @Override
  public long runOutOfLine(ByteBuffer target, long timeoutNanos) throws IOException {
    enter();
    try {
      long deadline = timeoutNanos == FOREVER ? FOREVER : System.nanoTime() + timeoutNanos;
      while (true) {
        Link link = activeLink();
        if (link == null) {
          long read = readKernel(target, deadline);
          if (read != SWITCHED) {
            return read;
          }
          link = stream.requireLink();
        }
        long start = SocketEvents.beginRead();
        int read = readLink(link, target, deadline);
        if (read != Link.LEFT) {
          return record(read, start, timeoutNanos);
        }
        followToKernel(link);
      }
    } finally {
      leave();
    }
  }

  long read(ByteBuffer[] targets, int offset, int count) throws IOException {
    enter();
    try {
      while (true) {
        long read = isOnLink() ? SWITCHED : readKernel(targets, offset, count, FOREVER);
        if (read != SWITCHED) {
          return read;
        }
        Link link = stream.requireLink();
        long start = SocketEvents.beginRead();
        read = scatter(link, targets, offset, offset + count);
        if (read != Link.LEFT) {
          return record(read, start, FOREVER);
        }
        followToKernel(link);
      }
    } finally {
      leave();
    }
  }

  @Override
  void catchUpWith(Link link) {
    // Linux answers new data with a reset once both directions are shut down.
    if (isShut() && !refusing && stream.isOutputShut()) {
      refusing = true;
      link.refuseInput();
    }
    if (!isOnLink() && !stream.isClosed()) {
      prepareQuickPath(link);
      switchIfDue(link);
    }
  }

  private void prepareQuickPath(Link link) {
    if (quick == null && (quick = link.quickReader()) != null) {
      findCounters(Counter.RX_ACCELERATED_BYTES, Counter.RX_ACCELERATED_PACKETS);
      wouldBlockCount = QuickLane.addressOf(counters, Counter.RX_WOULD_BLOCK);
    }
  }

  /** Follows a sender that has left, since it can come back only on a new invitation. */
  @Override
  void catchUpBetweenCalls(Link link) {
    catchUpWith(link);
    if (isOnLink() && !stream.isClosed() && isStretchUsedUp(link)) {
      followToKernel(link);
      catchUpWith(link);
    }
  }

  /** Whether the sender has left the link, and all that it wrote there is read. */
  static boolean isStretchUsedUp(Link link) {
    return link.hasSenderLeft() && link.unreadBytes() == 0;
  }

  private long record(long read, long start, long timeoutNanos) {
    if (read > 0) {
      counters.recordReceived(read);
    }
    if (start != SocketEvents.NOT_RECORDED && owner.reportsToFlightRecorder()) {
      long timeoutMillis =
          timeoutNanos == FOREVER ? 0 : TimeUnit.NANOSECONDS.toMillis(timeoutNanos);
      SocketEvents.endRead(start, read, stream.upgrade().remoteAddress(), timeoutMillis);
    }
    return read;
  }

  private long scatter(Link link, ByteBuffer[] targets, int from, int end) throws IOException {
    int index = Buffers.firstWithRoom(targets, from, end);
    long total = readLink(link, index < end ? targets[index] : Buffers.EMPTY, FOREVER);
    while (total > 0 && !targets[index].hasRemaining()) {
      index = Buffers.firstWithRoom(targets, index + 1, end);
      int read = index < end ? take(link, targets[index]) : 0;
      if (read <= 0) {
        break;
      }
      counters.add(Counter.RX_ACCELERATED_BYTES, read);
      total += read;
    }
    return total;
  }

  private int readLink(Link link, ByteBuffer target, long deadline) throws IOException {
    boolean blocking = owner.isBlocking();
    if (blocking) {
      failIfInterrupted();
    }
    if (hasSeenReset() && !isShut()) {
      throw reset();
    }
    while (!isShut() || owner.readsPastShutdown()) {
      if (!target.hasRemaining()) {
        return 0;
      }
      int read = take(link, target);
      if (read > 0) {
        counters.add(Counter.RX_ACCELERATED_BYTES, read);
        counters.add(Counter.RX_ACCELERATED_PACKETS, 1);
        return read;
      }
      if (read < 0) {
        return read == Link.LEFT ? read : endOfStream(read);
      }
      if (isShut()) {
        break;
      }
      if (!blocking) {
        counters.add(Counter.RX_WOULD_BLOCK, 1);
        return 0;
      }
      await(nanosUntil(deadline));
      if (stream.isClosed()) {
        throw new AsynchronousCloseException();
      }
    }
    return -1;
  }

  private int take(Link link, ByteBuffer target) {
    return Tracer.isOn() ? stream.tap().read(link, target) : link.read(target);
  }

  private int endOfStream(int code) throws SocketException {
    // As in Linux, a reset is told once: if a write has been told, reads see a plain end.
    if (code == Link.ENDED || (!stream.takeResetNotice() && code == Link.RESET)) {
      return -1;
    }
    throw reset();
  }
}
