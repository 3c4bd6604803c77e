package io.ringway.internal.tcp;

import io.ringway.internal.config.Role;
import io.ringway.internal.spi.Link;
import io.ringway.internal.spi.QuickReader;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.DataPath;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.writer.SocketSlot;
import io.ringway.internal.waiting.Doorbells;
import io.ringway.internal.waiting.OutOfLine;
import io.ringway.internal.waiting.Wait;
import io.ringway.internal.waiting.Watch;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of one TCP connection, on whichever path each direction has reached. Results and
 * exceptions are those of the JDK's channel. Any thread may call any public method.
 */
public final class Stream {
  private final Streams streams;
  private final StreamOwner owner;
  private final KernelSocket kernel;
  private final SocketSlot counters;
  private final Inbound inbound;
  private final Outbound outbound;
  private final Upgrade upgrade;
  private final StreamTap tap;
  private final Ending ending;

  private final AtomicBoolean resetNotice = new AtomicBoolean(true);

  // Written under this object's monitor, which is never held across a wait.
  private volatile @Nullable Link link;
  private boolean urgentInline;
  private boolean sendBufferIsSet;
  private boolean heldAlone;
  private boolean holdsPeer;
  private volatile Reason hold = Reason.NONE;

  private volatile boolean linkFresh;
  private volatile boolean followsHolds;

  Stream(
      Streams streams,
      StreamOwner owner,
      KernelSocket kernel,
      SocketSlot counters,
      Role role,
      InetSocketAddress local,
      InetSocketAddress remote,
      StreamTap tap) {
    this.streams = streams;
    this.tap = tap;
    this.owner = owner;
    this.counters = counters;
    this.kernel = kernel;
    inbound = new Inbound(this, owner, kernel, counters, streams.newSpinner());
    outbound = new Outbound(this, owner, kernel, counters, streams.newSpinner());
    upgrade = new Upgrade(streams, this, kernel, counters, role, local, remote);
    ending = new Ending(this, kernel, counters, inbound, outbound);
  }

  /** The usual read. Returns {@link QuickReader#DECLINED} for any other. */
  public int readQuickly(ByteBuffer target, boolean blocking) {
    return inbound.readQuickly(target, blocking);
  }

  /** The usual write, which takes all of the bytes. Returns false for any other. */
  public boolean writeQuickly(ByteBuffer source, boolean blocking) {
    return outbound.writeQuickly(source, blocking);
  }

  /** Does to this stream alone what {@link Streams#holdOnKernel} does to all. */
  public void holdOnKernel(boolean held) {
    synchronized (this) {
      heldAlone = held;
    }
    catchUpWithHolds();
    outbound.finishChores();
  }

  /** For an owner that makes its own system calls until there is a link. */
  public OwnCalls ownCalls() {
    return new OwnCalls(this, inbound, outbound);
  }

  public int read(ByteBuffer target) throws IOException {
    return (int) OutOfLine.call(inbound, target, Wait.FOREVER);
  }

  /** A blocking read that ends in SocketTimeoutException, unless the timeout is 0. */
  public int read(ByteBuffer target, int timeoutMillis) throws IOException {
    long nanos = timeoutMillis == 0 ? Wait.FOREVER : TimeUnit.MILLISECONDS.toNanos(timeoutMillis);
    return (int) OutOfLine.call(inbound, target, nanos);
  }

  public long read(ByteBuffer[] targets, int offset, int count) throws IOException {
    return inbound.read(targets, offset, count);
  }

  public int write(ByteBuffer source) throws IOException {
    upgrade.beforeWrite();
    return (int) OutOfLine.call(outbound, source, 0);
  }

  public long write(ByteBuffer[] sources, int offset, int count) throws IOException {
    upgrade.beforeWrite();
    return outbound.write(sources, offset, count);
  }

  public long sendFile(FileChannel file, long position, long count) throws IOException {
    return new FileSender(this, outbound, file).send(position, count);
  }

  public void writeUrgent(int data) throws IOException {
    outbound.writeUrgent(data);
  }

  public synchronized void setUrgentInline(boolean inline) {
    urgentInline = inline;
    if (link != null && !isClosed()) {
      link.setUrgentInline(inline);
    }
  }

  /** The program has set SO_SNDBUF, SO_RCVBUF or both. */
  public void onBuffersSet(boolean sendBuffer) {
    synchronized (this) {
      sendBufferIsSet |= sendBuffer;
      if (link == null || isClosed()) {
        return;
      }
      kernel.tellBufferSizes(link, sendBufferIsSet);
    }
    wakeAll(); // A writer that was held back may have room now.
  }

  public int available() throws IOException {
    return UnreadBytes.available(this, inbound, kernel);
  }

  public void shutdownInput() throws IOException {
    ending.shutdownInput();
  }

  public void shutdownOutput() throws IOException {
    ending.shutdownOutput();
  }

  /** Waits for the reads and writes in progress, as the JDK does before it changes mode. */
  public void awaitIdle() {
    inbound.awaitIdle();
    outbound.awaitIdle();
  }

  /** Returns a selector's view of this stream, or null while the kernel can report everything. */
  public @Nullable Watch watch(Doorbells doorbells, Runnable onReady) {
    Link held = retainLink();
    if (held == null) {
      return null;
    }
    QuickReader reader = held.quickReader();
    if (reader == null && !inbound.isOnLink() && !outbound.isOnLink() && !inbound.isEndWithheld()) {
      held.release();
      return null;
    }
    return new StreamWatch(
        inbound, outbound, held, reader, held.quickWriter(), held.openArm(doorbells, onReady));
  }

  /**
   * Frees the blocked threads; the last to leave ends the link. The caller closes the kernel's.
   *
   * <p>The JDK only ends the output of a channel that is still {@code registered}, and closes its
   * socket once the selectors have let go. The link then waits for {@link #onDeregistered} too.
   */
  public void close(boolean registered) {
    ending.close(registered);
  }

  /** The channel is in no selector any more. */
  public void onDeregistered() {
    ending.onDeregistered();
  }

  @Nullable Link retainLink() {
    Link current = link;
    return current != null && current.retain() ? current : null;
  }

  /** Makes everyone who uses or waits for this stream look at it again. */
  void wakeAll() {
    inbound.requestChores();
    outbound.requestChores();
    Link held = retainLink();
    if (held != null) {
      held.wakeSleepers();
      held.release();
      inbound.unpark();
      outbound.unpark();
      if (!isClosed()) {
        owner.recheckInSelectors();
      }
    }
  }

  /**
   * Whether the link is so new that the service thread has not come to it. Until it does, a
   * direction switches only along with a write, which wakes nobody who was not being woken anyway.
   */
  boolean isLinkFresh() {
    return linkFresh;
  }

  void setLinkFresh(boolean fresh) {
    linkFresh = fresh;
  }

  /** Whether either end wants both directions on the kernel. */
  boolean isHeldOnKernel() {
    return hold != Reason.NONE;
  }

  void followHolds() {
    followsHolds = true;
    streams.remember(this);
  }

  /** For any news of the link or the process, which may have begun or ended a hold. */
  void catchUpWithHolds() {
    refreshHold();
    if (isHeldOnKernel()) {
      upgrade.stopWaiting();
      outbound.askToLeave();
    }
    wakeAll();
  }

  private synchronized void refreshHold() {
    if (isClosed()) {
      return;
    }
    Link current = link;
    boolean heldHere = heldAlone || streams.isHeldOnKernel();
    if (current != null && holdsPeer != heldHere) {
      current.holdPeerOnKernel(heldHere);
      holdsPeer = heldHere;
    }
    Reason why = Reason.NONE;
    boolean hasWayBack = current == null || !current.isKernelLost();
    if (hasWayBack && heldHere) {
      why = Reason.ACCELERATION_OFF;
    } else if (hasWayBack && current != null && current.isHeldByPeer()) {
      why = Reason.PEER_ACCELERATION_OFF;
    }
    if (why != hold) {
      if (why == Reason.NONE && current != null) {
        showLinkIfUnused();
      }
      hold = why;
      counters.holdOnKernel(why);
    }
  }

  private void showLinkIfUnused() {
    if (!inbound.isOnLink() && !outbound.isOnLink() && !outbound.staysOnKernelForUrgentData()) {
      counters.path(DataPath.KERNEL);
      counters.reason(Reason.RING_READY);
    }
  }

  StreamTap tap() {
    return tap;
  }

  Upgrade upgrade() {
    return upgrade;
  }

  boolean isWhollyOnLink() {
    return inbound.isOnLink() && outbound.isOnLink();
  }

  boolean isOutputShut() {
    return outbound.isShut();
  }

  public boolean isClosed() {
    return ending.isClosed();
  }

  @Nullable Link link() {
    return link;
  }

  Link requireLink() {
    return Objects.requireNonNull(link);
  }

  boolean attach(Link attached) {
    Reason obstacle = owner.prepareForLink();
    if (obstacle != Reason.NONE) {
      counters.reason(obstacle);
      return false;
    }
    followHolds(); // Outside the monitor, which hashing its object would inflate.
    synchronized (this) {
      if (ending.refusesLinks()) {
        streams.forget(this);
        return false;
      }
      attached.setUrgentInline(urgentInline);
      kernel.tellBufferSizes(attached, sendBufferIsSet);
      tap.open(attached);
      refreshHold(); // Ahead of the link, which a read may find at once, and invite a switch.
      link = attached;
    }
    owner.recheckInSelectors(); // Ahead of the invitation, after which bytes may come by the link.
    catchUpWithHolds();
    return true;
  }

  /** The kernel's error has been taken, so a read there would find what looks like a clean end. */
  void onResetSwallowed() {
    outbound.onResetSwallowed();
  }

  /** True for the first caller alone, who tells the program of a reset. */
  boolean takeResetNotice() {
    return resetNotice.getAndSet(false);
  }

  /**
   * For the reader, at the kernel's clean end: whether that hides a reset which nobody has told.
   */
  boolean takeHiddenReset() {
    Link current = link;
    return (outbound.hasSwallowedReset() || (current != null && current.hasPeerReset()))
        && takeResetNotice();
  }

  boolean isUpgradingEagerly() {
    return upgrade.isEagerlyUnderWay() && !(link != null && isHeldOnKernel());
  }

  void onKernelTraffic() {
    upgrade.countOperation();
  }

  void onSwitched(Link to) {
    counters.path(to.path());
    if (!outbound.staysOnKernelForUrgentData()) {
      counters.reason(Reason.NONE);
    }
    owner.recheckInSelectors();
  }

  void onOutputDecided() {
    upgrade.stopWaiting();
  }

  void onTick() {
    Link current = link;
    if (current == null) {
      return; // The channel closed during the handshake, and the device has yet to drop its link.
    }
    counters.set(Counter.RX_QUEUED_BYTES, current.unreadBytes());
    counters.set(Counter.TX_QUEUED_BYTES, current.undeliveredBytes());
    outbound.requestTrim();
  }

  void onClosed() {
    if (followsHolds) {
      streams.forget(this);
    }
    upgrade.onClose();
  }

  void onUserRetired() {
    ending.onUserRetired();
  }
}
