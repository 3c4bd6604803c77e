package io.ringway.internal.transport;

import io.ringway.internal.os.JdkInternals;
import io.ringway.internal.stats.Counter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.DatagramPacket;
import java.net.InetSocketAddress;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousCloseException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.DatagramChannel;
import java.nio.channels.IllegalBlockingModeException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The receiving half of a datagram socket. Until it has a source, each call is the JDK's, blocking
 * included. From then on the JDK's channel is non-blocking, and the waiting is done here.
 */
final class DatagramReceiver {
  private static final long FOREVER = Long.MAX_VALUE;
  private static final long NANOS_PER_MILLI = 1_000_000;

  final ChoreLock lock = new ChoreLock();
  final DatagramInbox inbox;

  private final Datagrams socket;
  private final DatagramChannel kernel;
  private final Spinner spinner;
  private final BooleanSupplier spinTurn = new SpinTurn();
  private final BooleanSupplier hasNews = new HasNews();
  private volatile @Nullable DatagramSleeper sleeper;

  // Guarded by the lock.
  private boolean waitsHere;
  private ByteBuffer spinTarget = Buffers.EMPTY;
  private @Nullable InetSocketAddress spinResult;

  DatagramReceiver(Datagrams socket, DatagramChannel kernel, Transport transport) {
    this.socket = socket;
    this.kernel = kernel;
    spinner = transport.newSpinner();
    inbox = new DatagramInbox(socket, kernel, transport.operationsBeforeUpgrade());
  }

  /** Whether the JDK's channel must stay non-blocking. Asked under the lock. */
  boolean waitsHere() {
    return waitsHere;
  }

  @Nullable InetSocketAddress receive(ByteBuffer target) throws IOException {
    lock.lock();
    try {
      InetSocketAddress sender;
      if (!prepare()) {
        sender = inbox.receiveFromKernel(target);
      } else if (socket.isBlocking()) {
        sender = await(target, FOREVER);
      } else {
        sender = inbox.poll(target, false);
      }
      if (sender == null) {
        socket.counters().add(Counter.RX_WOULD_BLOCK, 1);
      }
      return sender;
    } finally {
      lock.unlock();
    }
  }

  /** The adaptor's receive, with its timeout. The caller holds the packet's monitor. */
  void receive(DatagramPacket packet) throws IOException {
    lock.lock();
    try {
      if (!prepare()) {
        kernel.socket().receive(packet);
        inbox.onKernelDatagram((InetSocketAddress) packet.getSocketAddress(), packet.getLength());
        return;
      }
      if (!socket.isBlocking()) {
        throw new IllegalBlockingModeException();
      }
      int timeoutMillis = kernel.socket().getSoTimeout();
      ByteBuffer target =
          ByteBuffer.wrap(packet.getData(), packet.getOffset(), JdkInternals.capacityOf(packet));
      InetSocketAddress sender =
          await(target, timeoutMillis == 0 ? FOREVER : timeoutMillis * NANOS_PER_MILLI);
      if (sender == null) {
        throw new SocketTimeoutException("Receive timed out");
      }
      JdkInternals.setLengthKeepingCapacity(packet, target.position() - packet.getOffset());
      packet.setSocketAddress(sender);
    } finally {
      lock.unlock();
    }
  }

  /** Returns whether this socket has, or has had, a source. */
  private boolean prepare() throws IOException {
    socket.requireOpen();
    if (!waitsHere && inbox.hasSources()) {
      kernel.configureBlocking(false);
      waitsHere = true;
    }
    return waitsHere;
  }

  private @Nullable InetSocketAddress await(ByteBuffer target, long timeoutNanos)
      throws IOException {
    Datagrams.failIfInterrupted();
    try {
      InetSocketAddress sender = inbox.poll(target, true);
      return sender != null ? sender : spinThenSleep(target, timeoutNanos);
    } catch (ClosedChannelException e) {
      throw e instanceof AsynchronousCloseException ? e : new AsynchronousCloseException();
    }
  }

  private @Nullable InetSocketAddress spinThenSleep(ByteBuffer target, long timeoutNanos)
      throws IOException {
    long start = timeoutNanos == FOREVER ? 0 : System.nanoTime();
    InetSocketAddress sender = spin(target, timeoutNanos);
    while (sender == null) {
      Datagrams.failIfInterrupted();
      socket.requireOpen();
      lock.doChores();
      long leftNanos = timeoutNanos == FOREVER ? FOREVER : start + timeoutNanos - System.nanoTime();
      if (leftNanos <= 0) {
        inbox.budget.owe();
        return inbox.poll(target, true);
      }
      sleep(leftNanos == FOREVER ? 0 : (leftNanos - 1) / NANOS_PER_MILLI + 1);
      sender = inbox.poll(target, true);
    }
    return sender;
  }

  private @Nullable InetSocketAddress spin(ByteBuffer target, long limitNanos) throws IOException {
    spinTarget = target;
    try {
      return inbox.hasSources() && spinner.spinUntil(spinTurn, limitNanos) ? spinResult : null;
    } catch (UncheckedIOException e) {
      throw e.getCause();
    } finally {
      spinTarget = Buffers.EMPTY;
    }
  }

  private void sleep(long timeoutMillis) throws IOException {
    DatagramSleeper current = sleeper;
    if (current == null) {
      try {
        current = new DatagramSleeper(kernel, inbox);
      } catch (IOException outOfDescriptorsOrClosed) {
        LockSupport.parkNanos(NANOS_PER_MILLI);
        return;
      }
      sleeper = current;
    }
    current.sleep(hasNews, timeoutMillis);
  }

  /** Any thread may call it. */
  void wake() {
    DatagramSleeper current = sleeper;
    if (current != null) {
      current.wake();
    }
  }

  /** A chore. The selectors are told first, so that none sleeps through the first datagram. */
  void adopt(DatagramSource source) {
    if (socket.isClosed()) {
      source.stop();
    } else {
      inbox.add(source);
      socket.wake();
      source.start();
    }
  }

  /** A chore. */
  void dismiss(DatagramSource source) {
    if (inbox.remove(source)) {
      DatagramSleeper current = sleeper;
      if (current != null) {
        current.catchUp();
      }
      source.stop();
      socket.wake();
    }
  }

  /** Under the lock. */
  void close() throws IOException {
    DatagramSleeper current = sleeper;
    sleeper = null;
    inbox.sources().forEach(this::dismiss);
    if (current != null) {
      current.close();
    }
  }

  private final class HasNews implements BooleanSupplier {
    @Override
    public boolean getAsBoolean() {
      return socket.isClosed() || lock.hasChores() || Thread.currentThread().isInterrupted();
    }
  }

  private final class SpinTurn implements BooleanSupplier {
    @Override
    @SuppressWarnings("ReferenceEquality") // Storing the same object again costs a GC barrier.
    public boolean getAsBoolean() {
      try {
        InetSocketAddress sender = inbox.poll(spinTarget, true);
        if (sender == null && !hasNews.getAsBoolean()) {
          return false;
        }
        if (sender != spinResult) {
          spinResult = sender;
        }
        return true;
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
