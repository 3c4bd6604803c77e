package io.ringway.internal.spi;

import io.ringway.internal.stats.Protocol;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.SocketState;
import io.ringway.internal.stats.writer.SocketSlot;
import io.ringway.internal.stats.writer.Stats;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** A connection with no socket, which counts what its device tells it. Any thread may call it. */
public class FakeConnection implements Connection {
  private final InetSocketAddress local;
  private final InetSocketAddress remote;
  private final SocketSlot counters;
  private final AtomicInteger events = new AtomicInteger();
  private final AtomicInteger ticks = new AtomicInteger();
  private final AtomicInteger releases = new AtomicInteger();
  private volatile @Nullable Link link;

  public FakeConnection(Stats stats, int localPort, int remotePort) {
    this(
        stats,
        new InetSocketAddress(InetAddress.getLoopbackAddress(), localPort),
        new InetSocketAddress(InetAddress.getLoopbackAddress(), remotePort));
  }

  public FakeConnection(Stats stats, InetSocketAddress local, InetSocketAddress remote) {
    this.local = local;
    this.remote = remote;
    counters = stats.openSocket(Protocol.TCP, SocketState.CONNECTED, local, remote, Reason.NONE);
  }

  public Link link() {
    return Objects.requireNonNull(link, "no link was attached");
  }

  /** The calls of {@link #onLinkEvent} since this was last asked. */
  public int takeEvents() {
    return events.getAndSet(0);
  }

  /** The calls of {@link #onTick} since this was last asked. */
  public int takeTicks() {
    return ticks.getAndSet(0);
  }

  public int releases() {
    return releases.get();
  }

  @Override
  public InetSocketAddress localAddress() {
    return local;
  }

  @Override
  public InetSocketAddress remoteAddress() {
    return remote;
  }

  @Override
  public boolean isClient() {
    return local.getPort() > remote.getPort();
  }

  @Override
  public SocketSlot counters() {
    return counters;
  }

  @Override
  public boolean testDescriptor(IntPredicate test) {
    return true;
  }

  @Override
  public void explain(Reason reason) {
    counters.reason(reason);
  }

  @Override
  public void fallBack(Reason reason) {
    throw new AssertionError("fell back to the kernel: " + reason);
  }

  @Override
  public boolean attach(Link attached) {
    link = attached;
    return true;
  }

  @Override
  public void onLinkEvent() {
    events.incrementAndGet();
  }

  @Override
  public void onTick() {
    ticks.incrementAndGet();
  }

  @Override
  public void onLinkReleased() {
    releases.incrementAndGet();
  }
}
