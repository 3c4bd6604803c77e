package io.ringway.internal.udp;

import io.ringway.internal.jdk.VirtualThreads;
import io.ringway.internal.spi.DatagramBinding;
import io.ringway.internal.spi.DatagramBinding.Membership;
import io.ringway.internal.spi.DatagramDevice;
import io.ringway.internal.spi.DatagramPort;
import io.ringway.internal.spi.SendOptions;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.writer.SocketSlot;
import io.ringway.internal.waiting.Doorbells;
import io.ringway.internal.waiting.Watch;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.DatagramChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * One datagram socket: the JDK's channel, and the devices that serve it. It holds no reference to
 * the outer channel, which closes itself after a {@link ClosedByInterruptException}.
 *
 * <p>Locks are taken in this order: receive, send, state.
 */
public final class Datagrams {
  /** A call on the JDK's channel or its adaptor. */
  public interface KernelCall {
    void run() throws IOException;
  }

  private final DatagramSockets sockets;
  private final DatagramChannel kernel;
  private final Runnable recheckInSelectors;
  private final boolean inherited;
  private final InterruptGuard interrupts;
  private final DatagramReceiver receiver;
  private final DatagramSender sender;
  private final ReentrantLock stateLock = new ReentrantLock();

  // Written under the state lock.
  private final BindingReader bindings;
  private @Nullable DatagramLabels labels;
  private volatile @Nullable KernelQueue kernelQueue;
  private volatile DatagramPort[] ports = {};
  private volatile @Nullable DatagramBinding binding;
  private volatile @Nullable SendOptions sendOptions;
  private volatile boolean bound;

  private volatile boolean blocking = true;
  private volatile boolean closed;
  private volatile boolean usedByPinningThread;

  Datagrams(
      DatagramSockets sockets,
      DatagramChannel kernel,
      Runnable recheckInSelectors,
      InterruptHook.@Nullable Factory hooks) {
    this.sockets = sockets;
    this.kernel = kernel;
    this.recheckInSelectors = recheckInSelectors;
    bindings = new BindingReader(kernel);
    inherited = bindings.read(null) != null;
    interrupts =
        new InterruptGuard(kernel, hooks == null ? null : hooks.closing(this::closeKernel));
    receiver = new DatagramReceiver(this, kernel, sockets);
    sender = new DatagramSender(this, kernel);
  }

  /** Returns null if a non-blocking socket has no datagram. */
  public @Nullable InetSocketAddress receive(ByteBuffer target) throws IOException {
    beforeIo();
    return receiver.receive(target);
  }

  /** Receives as the JDK's adaptor does, within its timeout. */
  public void receive(DatagramPacket packet) throws IOException {
    beforeIo();
    receiver.receive(packet);
  }

  /** The target is resolved, or null for the connected peer. */
  public int send(ByteBuffer datagram, @Nullable InetSocketAddress target) throws IOException {
    beforeIo();
    return sender.send(datagram, target);
  }

  public boolean isConnected() {
    DatagramBinding current = binding;
    return current != null && current.remote() != null;
  }

  /** Once the kernel has bound a port, datagrams pile up there while a device gets ready. */
  public void prepareToBind(@Nullable SocketAddress local) {
    if (local instanceof InetSocketAddress address && !address.isUnresolved() && !closed) {
      for (DatagramDevice device : sockets.devices()) {
        device.prepareFor(address.getAddress());
      }
    }
  }

  /** Makes a call that may bind the socket or change an option, and tells the devices. */
  public void change(KernelCall call) throws IOException {
    stateLock.lock();
    try {
      call.run();
    } finally {
      try {
        refresh();
      } finally {
        stateLock.unlock();
      }
    }
  }

  /** As {@link #change}, for connect and disconnect, which wait for I/O in progress to end. */
  public void changePeer(KernelCall call) throws IOException {
    whileIdle(() -> change(call));
  }

  /** As {@link #changePeer}, for a connect that throws away what is unread if it succeeds. */
  public void connect(@Nullable SocketAddress remote, KernelCall call) throws IOException {
    changePeer(
        () -> {
          if (kernelQueue != null && remote != null) {
            kernelQueue.beforeConnect(remote);
          }
          call.run();
          DatagramBinding same = binding;
          if (same != null && remote != null && remote.equals(same.remote()) && !closed) {
            for (DatagramPort port : ports) {
              port.onChanged(same.disconnected(), same); // The same peer again discards too.
            }
          }
        });
  }

  /** For an option that was set on the JDK's adaptor. */
  public void onOptionChanged() {
    changeOwnState(() -> {});
  }

  /** Records a join or a block that the kernel has accepted. */
  public void joined(Membership membership) {
    changeOwnState(() -> bindings.join(membership));
  }

  /** Records a drop or an unblock. */
  public void left(Membership membership) {
    changeOwnState(() -> bindings.leave(membership));
  }

  private void changeOwnState(Runnable change) {
    stateLock.lock();
    try {
      change.run();
      refresh();
    } finally {
      stateLock.unlock();
    }
  }

  /** Runs {@code onKernel}, which sets the JDK's channel to the mode, unless that must not be. */
  public void configureBlocking(boolean block, KernelCall onKernel) throws IOException {
    whileIdle(
        () -> {
          if (!receiver.waitsHere()) {
            onKernel.run();
          }
          blocking = block;
        });
  }

  /** Returns null while the kernel can report all of the socket's readiness. */
  public @Nullable Watch watch(Doorbells doorbells, Runnable onReady) {
    DatagramInbox inbox = receiver.inbox;
    if (inbox.sources().isEmpty()) {
      return null;
    }
    inbox.kernelTurns.owe();
    return new DatagramWatch(inbox, doorbells, onReady);
  }

  /** Frees blocked threads, and as a rule waits for them to leave. A second call does nothing. */
  public void close() throws IOException {
    closed = true;
    try {
      closeKernel();
    } finally {
      receiver.wake();
      if (usedByPinningThread || VirtualThreads.pinsCarrier() || receiver.mayWaitForThisThread()) {
        // This call is inside the JDK's monitor, at which closing threads may hold every carrier,
        // or inside that of the packet which a receive needs.
        receiver.lock.submit(this::retire);
      } else {
        whileIdle(this::retire);
      }
    }
  }

  /** The kernel's count of drops goes with the socket, so that is read first. */
  private void closeKernel() throws IOException {
    try (kernel) {
      if (kernelQueue != null) {
        kernelQueue.close();
      }
    }
  }

  /** Under the receive lock. */
  private void retire() {
    try {
      receiver.lock.doChores();
      receiver.close();
    } finally {
      sender.lock.submit(() -> changeOwnState(this::closePorts));
    }
  }

  private void closePorts() {
    DatagramPort[] retired = ports;
    ports = new DatagramPort[0];
    for (DatagramPort port : retired) {
      port.close();
    }
    if (labels != null) {
      sockets.forget(this);
      kernelQueue().close(); // A bind that raced with the close may have opened it since.
      labels.close();
    }
  }

  private void whileIdle(KernelCall call) throws IOException {
    receiver.lock.lock();
    sender.lock.lock();
    try {
      call.run();
    } finally {
      sender.lock.unlock();
      receiver.lock.unlock();
    }
  }

  /** Binds ahead of the JDK, so that the devices know of the socket before anything blocks. */
  private void beforeIo() throws IOException {
    if (!usedByPinningThread && VirtualThreads.pinsCarrier()) {
      usedByPinningThread = true;
    }
    if (closed) {
      throw new ClosedChannelException();
    }
    if (!bound) {
      change(
          () -> {
            if (kernel.getLocalAddress() == null) {
              kernel.bind(null);
            }
          });
      requireOpen();
    }
  }

  private void refresh() {
    sendOptions = null;
    DatagramBinding before = binding;
    DatagramBinding after = closed ? null : bindings.read(before);
    if (after == null || (before != null && BindingReader.areSame(before, after))) {
      return;
    }
    binding = after;
    if (before == null) {
      openPorts(after);
    } else {
      labels().show(after);
      kernelQueue().onReceiveBuffer(after.receiveBufferBytes());
      for (DatagramPort port : ports) {
        port.onChanged(before, after);
      }
    }
  }

  private void openPorts(DatagramBinding first) {
    Reason reason = sockets.isOff() ? Reason.UPGRADE_OFF : Reason.SHORT_CONNECTION;
    if (DatagramPermissions.areChecked()) {
      reason = Reason.SECURITY_MANAGER;
    }
    labels = new DatagramLabels(sockets.stats(), first, reason);
    kernelQueue = sockets.kernelQueues().open(kernel, labels.counters, inherited);
    kernelQueue().onReceiveBuffer(first.receiveBufferBytes());
    var endpoint = new Endpoint(this, kernel, labels, receiver, sender);
    List<DatagramPort> opened = new ArrayList<>();
    try {
      for (DatagramDevice device : sockets.devices()) {
        DatagramPort port = device.open(endpoint);
        if (port != null) {
          opened.add(port);
        }
      }
    } finally {
      ports = opened.toArray(new DatagramPort[0]);
      bound = true;
    }
    sockets.followHolds(this);
  }

  boolean isHeldOnKernel() {
    return sockets.isHeldOnKernel();
  }

  /** For a bound socket. Any thread may call it. */
  void followHold() {
    labels().showHold(sockets);
    for (DatagramPort port : ports) {
      port.followHold();
    }
  }

  DatagramPort[] ports() {
    return ports;
  }

  KernelQueue kernelQueue() {
    return Objects.requireNonNull(kernelQueue);
  }

  InterruptGuard interrupts() {
    return interrupts;
  }

  boolean isBlocking() {
    return blocking;
  }

  boolean isClosed() {
    return closed;
  }

  void requireOpen() throws ClosedChannelException {
    if (closed || !bound) {
      throw new ClosedChannelException();
    }
  }

  private DatagramLabels labels() {
    return Objects.requireNonNull(labels);
  }

  DatagramBinding binding() {
    return Objects.requireNonNull(binding);
  }

  SendOptions sendOptions() throws IOException {
    SendOptions current = sendOptions;
    if (current == null) {
      stateLock.lock();
      try {
        current = SendOptions.of(kernel);
        sendOptions = current;
      } finally {
        stateLock.unlock();
      }
    }
    return current;
  }

  SocketSlot counters() {
    return labels().counters;
  }

  void wake() {
    receiver.wake();
    recheckInSelectors.run();
  }
}
