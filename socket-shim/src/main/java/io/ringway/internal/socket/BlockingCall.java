package io.ringway.internal.socket;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.ringway.internal.jdk.VirtualThreads;
import io.ringway.internal.selector.RingwaySelector;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Makes one operation of a non-blocking channel block the way {@link java.net.Socket} does. A
 * blocking channel will not do, because an interrupt closes it. Here a platform thread waits on
 * through an interrupt and keeps its flag, and only a virtual thread gives up.
 */
final class BlockingCall implements Closeable {
  /** One try at an operation. Zero means that it would have blocked. */
  interface Attempt {
    int run() throws IOException;
  }

  private final SelectableChannel channel;

  /** Held for a whole operation, so that only one thread selects. */
  private final ReentrantLock turn = new ReentrantLock();

  /**
   * Opened at the first wait, and kept so that later waits need no system call. Guarded by this.
   */
  private @Nullable Selector selector;

  private boolean closed;

  /** Whether a virtual thread is parked on the selector, which only that thread may then close. */
  private boolean parked;

  BlockingCall(SelectableChannel channel) {
    this.channel = channel;
  }

  /**
   * Repeats {@code attempt} whenever the channel is ready for {@code operation}.
   *
   * @param timeoutMillis zero for no limit
   * @return the first result other than zero, or zero if the time ran out
   * @throws InterruptedIOException if a virtual thread is interrupted, which {@code Socket} and
   *     {@code ServerSocket} answer by closing
   */
  int await(int operation, int timeoutMillis, Attempt attempt) throws IOException {
    long deadline =
        timeoutMillis == 0 ? 0 : System.nanoTime() + MILLISECONDS.toNanos(timeoutMillis);
    if (timeoutMillis == 0) {
      turn.lock();
    } else if (!turn.tryLock() && !takeTurnBefore(deadline)) {
      return 0;
    }
    boolean interrupted = false;
    try {
      int result;
      while ((result = attempt.run()) == 0) {
        if (Thread.currentThread().isInterrupted()) {
          if (VirtualThreads.isCurrentVirtual()) {
            throw new InterruptedIOException();
          }
          interrupted |= Thread.interrupted(); // With the flag set, select would not wait.
        }
        if (timeoutMillis == 0) {
          select(operation, 0);
        } else {
          long nanosLeft = deadline - System.nanoTime();
          if (nanosLeft <= 0) {
            break;
          }
          select(operation, NANOSECONDS.toMillis(nanosLeft) + 1);
        }
      }
      return result;
    } finally {
      turn.unlock();
      restoreInterrupt(interrupted);
    }
  }

  private boolean takeTurnBefore(long deadline) {
    boolean interrupted = false;
    try {
      while (true) {
        try {
          return turn.tryLock(deadline - System.nanoTime(), NANOSECONDS);
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
    } finally {
      restoreInterrupt(interrupted);
    }
  }

  private void select(int operation, long timeoutMillis) throws IOException {
    try {
      Selector opened = selectorFor(operation);
      if (VirtualThreads.pinsCarrier() && opened instanceof RingwaySelector ours) {
        park(ours, timeoutMillis);
      } else {
        opened.select(key -> {}, timeoutMillis);
      }
    } catch (ClosedSelectorException | CancelledKeyException e) {
      throw new ClosedChannelException();
    }
  }

  private void park(RingwaySelector opened, long timeoutMillis) throws IOException {
    try {
      if (setParked(true)) {
        opened.awaitKeepingNoCarrier(timeoutMillis);
      }
    } finally {
      if (!setParked(false)) {
        opened.close();
      }
    }
  }

  /** Returns whether this is still open. */
  private synchronized boolean setParked(boolean now) {
    parked = now;
    return !closed;
  }

  private synchronized Selector selectorFor(int operation) throws IOException {
    if (closed) {
      throw new ClosedChannelException();
    }
    if (selector == null) {
      selector = channel.provider().openSelector();
    }
    SelectionKey key = channel.keyFor(selector);
    if (key == null || key.interestOps() != operation) {
      channel.register(selector, operation);
    }
    return selector;
  }

  /**
   * Frees the waiting thread, and lets go of the channel so that its close takes effect at once.
   */
  @Override
  public void close() throws IOException {
    Selector opened;
    synchronized (this) {
      closed = true;
      opened = selector;
      if (parked && opened != null) {
        opened.wakeup();
        return;
      }
    }
    if (opened != null) {
      opened.close();
    }
  }

  private static void restoreInterrupt(boolean interrupted) {
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
