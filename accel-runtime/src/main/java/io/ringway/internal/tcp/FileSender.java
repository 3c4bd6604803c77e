package io.ringway.internal.tcp;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousCloseException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;

/**
 * Sends part of a file down a stream: by {@code sendfile} while the output is on the kernel, and
 * through a buffer on a link. The output can switch between two steps, but no other thread's write
 * can land there.
 */
record FileSender(Stream stream, Outbound outbound, FileChannel file) {
  private static final int KERNEL_STEP_BYTES = 1 << 20;
  private static final int COPY_STEP_BYTES = 128 * 1024;

  /** Stops early at the end of the file, or when a non-blocking stream is full. */
  long send(long position, long count) throws IOException {
    long sent = 0;
    stream.upgrade().beforeWrite();
    outbound.enter();
    try {
      while (sent < count) {
        long step = step(position + sent, count - sent);
        if (step == 0) {
          break;
        }
        sent += step;
      }
    } catch (ClosedByInterruptException e) {
      file.close();
      throw e;
    } catch (IOException e) {
      // As the kernel does, report the bytes that went. The next call fails in its turn.
      if (sent == 0) {
        throw e;
      }
    } finally {
      outbound.leave();
    }
    return sent;
  }

  private long step(long position, long count) throws IOException {
    if (stream.isClosed()) {
      throw new AsynchronousCloseException();
    }
    outbound.catchUpWithLink();
    if (!outbound.isOnLink()) {
      long sent = outbound.sendFile(file, position, Math.min(count, KERNEL_STEP_BYTES));
      // A timed read or a virtual thread makes the descriptor non-blocking. A write still waits.
      if (sent > 0 || !outbound.owner.isBlocking()) {
        return sent;
      }
    }
    return copy(position, (int) Math.min(count, COPY_STEP_BYTES));
  }

  /** A read, unlike a mapping, meets a file that has shrunk with a plain end of file. */
  private int copy(long position, int count) throws IOException {
    ByteBuffer pooled = Pool.FREE.poll();
    try {
      ByteBuffer buffer = pooled != null ? pooled.clear().limit(count) : ByteBuffer.allocate(count);
      return file.read(buffer, position) > 0 ? outbound.writeHoldingLock(buffer.flip()) : 0;
    } finally {
      if (pooled != null) {
        Pool.FREE.push(pooled);
      }
    }
  }

  /** Fixed in size, since a blocked sender keeps its buffer. Further senders use the heap. */
  private static final class Pool {
    private static final int BUFFERS = 16;

    /** What a file that was opened for direct I/O asks of a buffer. */
    private static final int ALIGNMENT = 4096;

    static final Deque<ByteBuffer> FREE = allocate();

    private static Deque<ByteBuffer> allocate() {
      Deque<ByteBuffer> buffers = new ConcurrentLinkedDeque<>();
      try {
        ByteBuffer all =
            ByteBuffer.allocateDirect(BUFFERS * COPY_STEP_BYTES + ALIGNMENT)
                .alignedSlice(ALIGNMENT);
        for (int i = 0; i < BUFFERS; i++) {
          buffers.push(all.slice(i * COPY_STEP_BYTES, COPY_STEP_BYTES));
        }
      } catch (OutOfMemoryError atTheDirectMemoryLimit) {
        // Every sender uses the heap.
      }
      return buffers;
    }
  }
}
