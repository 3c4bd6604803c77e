package io.ringway.internal.udp;

import static io.ringway.internal.waiting.Wait.FOREVER;

import io.ringway.internal.jdk.JdkInternals;
import io.ringway.internal.spi.Buffers;
import io.ringway.internal.spi.DatagramSource;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.waiting.Spinner;
import io.ringway.internal.waiting.Wait;
import io.ringway.internal.waiting.Wait.Outcome;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.InetSocketAddress;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousCloseException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.DatagramChannel;
import java.nio.channels.IllegalBlockingModeException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The receiving half of a datagram socket. Until it has a source, each call is the JDK's, blocking
 * included. From then on the JDK's channel is non-blocking, and the waiting is done here.
 */
final class DatagramReceiver {

  private static final long NANOS_PER_MILLI = 1_000_000;
  private static final int MOST_DATAGRAM_BYTES = 65_535;

  final ChoreQueue lock = new ChoreQueue();
  final DatagramInbox inbox;

  private final Datagrams socket;
  private final DatagramChannel kernel;
  private final Spinner spinner;
  private final Wait nextDatagram = new NextDatagram();
  private final BooleanSupplier hasNews = new HasNews();
  private volatile @Nullable DatagramSleeper sleeper;

  // A receive stores this and then asks whether the socket is closed; a close does the opposite.
  private volatile @Nullable DatagramPacket packetInUse;

  // Guarded by the lock.
  private boolean waitsHere;
  private ByteBuffer staging = ByteBuffer.allocate(0);
  private ByteBuffer awaitedInto = Buffers.EMPTY;
  private @Nullable InetSocketAddress awaitedFrom;

  DatagramReceiver(Datagrams socket, DatagramChannel kernel, DatagramSockets sockets) {
    this.socket = socket;
    this.kernel = kernel;
    spinner = sockets.newSpinner();
    inbox = new DatagramInbox(socket, kernel, sockets.datagramsBeforeUpgrade());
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

  /** The adaptor's receive, with its timeout. */
  void receive(DatagramPacket packet) throws IOException {
    lock.lock();
    try {
      packetInUse = packet;
      if (!prepare()) {
        inbox.receiveFromKernel(packet);
      } else if (socket.isBlocking()) {
        await(packet);
      } else {
        throw new IllegalBlockingModeException();
      }
    } finally {
      packetInUse = null;
      lock.unlock();
    }
  }

  /** The program may use the packet meanwhile, so it changes only at the end, under its monitor. */
  private void await(DatagramPacket packet) throws IOException {
    int timeoutMillis = kernel.socket().getSoTimeout();
    int room;
    synchronized (packet) {
      room = Math.min(JdkInternals.capacityOf(packet), MOST_DATAGRAM_BYTES);
    }
    if (staging.capacity() < room) {
      staging = ByteBuffer.allocate(room);
    }
    ByteBuffer target = staging.clear().limit(room);
    InetSocketAddress sender =
        await(target, timeoutMillis == 0 ? FOREVER : timeoutMillis * NANOS_PER_MILLI);
    if (sender == null) {
      throw new SocketTimeoutException("Receive timed out");
    }
    synchronized (packet) {
      int length = Math.min(target.position(), JdkInternals.capacityOf(packet));
      target.get(0, packet.getData(), packet.getOffset(), length);
      JdkInternals.setLengthKeepingCapacity(packet, length);
      packet.setSocketAddress(sender);
    }
  }

  /** Whether a receive may need a monitor that the caller holds, and so cannot be waited for. */
  boolean mayWaitForThisThread() {
    DatagramPacket packet = packetInUse;
    return packet != null && Thread.holdsLock(packet);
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
    socket.interrupts().beforeBlockingIo();
    if (socket.interrupts().endsWait()) {
      inbox.kernelTurns.owe(); // This look is the only one, and must overlook nothing.
    }
    try {
      InetSocketAddress sender = inbox.poll(target, true);
      return sender != null ? sender : spinThenSleep(target, timeoutNanos);
    } catch (ClosedChannelException e) {
      throw e instanceof AsynchronousCloseException ? e : new AsynchronousCloseException();
    }
  }

  private @Nullable InetSocketAddress spinThenSleep(ByteBuffer target, long timeoutNanos)
      throws IOException {
    awaitedInto = target;
    try {
      if (spinner.await(nextDatagram, inbox.hasSources(), timeoutNanos) != Outcome.TIMED_OUT) {
        return awaitedFrom;
      }
      inbox.kernelTurns.owe();
      return inbox.poll(target, true);
    } finally {
      awaitedInto = Buffers.EMPTY;
    }
  }

  private void sleep(long nanos) throws IOException {
    DatagramSleeper current = sleeper;
    if (current == null) {
      try {
        current = new DatagramSleeper(kernel, inbox, hasNews);
      } catch (IOException outOfDescriptorsOrClosed) {
        socket.interrupts().nap(NANOS_PER_MILLI);
        return;
      }
      sleeper = current;
    }
    current.sleep(nanos, socket.interrupts().hasIgnoredOne());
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
  void close() {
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
      return socket.isClosed() || lock.hasChores() || socket.interrupts().endsWait();
    }
  }

  private final class NextDatagram implements Wait {
    @Override
    @SuppressWarnings("ReferenceEquality") // Storing the same object again costs a GC barrier.
    public boolean poll() throws IOException {
      InetSocketAddress sender = inbox.poll(awaitedInto, true);
      if (sender == null) {
        takeNews();
        return false;
      }
      if (sender != awaitedFrom) {
        awaitedFrom = sender;
      }
      return true;
    }

    private void takeNews() throws IOException {
      socket.interrupts().whileWaiting();
      socket.requireOpen();
      lock.doDueChores();
    }

    @Override
    public void sleep(long nanos) throws IOException {
      DatagramReceiver.this.sleep(nanos);
    }
  }
}
