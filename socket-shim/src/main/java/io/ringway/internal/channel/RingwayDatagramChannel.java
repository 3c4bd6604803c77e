package io.ringway.internal.channel;

import io.ringway.internal.boot.Transport;
import io.ringway.internal.selector.InnerKeys;
import io.ringway.internal.selector.Wrapper;
import io.ringway.internal.spi.Buffers;
import io.ringway.internal.spi.DatagramBinding.Membership;
import io.ringway.internal.udp.Datagrams;
import io.ringway.internal.udp.InterruptHook;
import io.ringway.internal.waiting.Doorbells;
import io.ringway.internal.waiting.Watch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ref.Reference;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.MulticastSocket;
import java.net.NetworkInterface;
import java.net.SocketAddress;
import java.net.SocketOption;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.DatagramChannel;
import java.nio.channels.MembershipKey;
import java.nio.channels.NotYetConnectedException;
import java.nio.channels.spi.SelectorProvider;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Addresses and options are the JDK's. Every datagram passes through {@link Datagrams}. */
public final class RingwayDatagramChannel extends DatagramChannel implements Wrapper {
  /** One more than the longest datagram, so that a gathered one that is too long stays so. */
  private static final int STAGING_BYTES = 65_536;

  private final DatagramChannel inner;
  private final InnerKeys innerKeys;
  private final Datagrams datagrams;

  /** Scattering reads and gathering writes pass through a buffer, which is kept for the next. */
  private final AtomicReference<@Nullable ByteBuffer> spareStaging = new AtomicReference<>();

  /** By the inner channel's key, since joining a group again returns the same key. */
  private final Map<MembershipKey, MembershipKey> memberships = new ConcurrentHashMap<>();

  private final Object adaptorLock = new Object();
  private volatile @Nullable DatagramSocket adaptor;

  public RingwayDatagramChannel(
      SelectorProvider provider, DatagramChannel inner, Transport transport) {
    this(provider, inner, transport, CloseOnInterrupt::new);
  }

  /** For the inside of a {@link DatagramSocket}. Like the JDK's there, it is not interruptible. */
  public static DatagramChannel ofSocket(DatagramChannel inner, Transport transport) {
    return new RingwayDatagramChannel(inner.provider(), inner, transport, null);
  }

  private RingwayDatagramChannel(
      SelectorProvider provider,
      DatagramChannel inner,
      Transport transport,
      InterruptHook.@Nullable Factory interrupts) {
    super(provider);
    this.inner = inner;
    Rings rings = new Rings(inner, transport, interrupts);
    innerKeys = rings.keys;
    datagrams = rings.datagrams;
    // The JDK closes a datagram channel that is dropped.
    CloseWhenDropped.closeAfter(this, datagrams::close);
  }

  Datagrams datagrams() {
    return datagrams;
  }

  @Override
  public DatagramChannel bind(@Nullable SocketAddress local) throws IOException {
    datagrams.prepareToBind(local);
    datagrams.change(() -> inner.bind(local));
    return this;
  }

  @Override
  public DatagramChannel connect(SocketAddress remote) throws IOException {
    // A second connect fails, and so throws nothing away.
    datagrams.connect(isConnected() ? null : remote, () -> inner.connect(remote));
    return this;
  }

  @Override
  public DatagramChannel disconnect() throws IOException {
    datagrams.changePeer(inner::disconnect);
    return this;
  }

  /** For an inherited channel, which may be bound already. */
  public void publishAddresses() throws IOException {
    datagrams.change(() -> {});
  }

  @Override
  public @Nullable SocketAddress receive(ByteBuffer buffer) throws IOException {
    requireWritable(buffer);
    try {
      return datagrams.receive(buffer);
    } catch (ClosedChannelException e) {
      throw afterClose(e);
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  @Override
  public int read(ByteBuffer buffer) throws IOException {
    int start = buffer.position();
    requireConnected();
    requireWritable(buffer);
    // Unlike a receive, a read with no room leaves the datagram where it is.
    return buffer.hasRemaining() && receive(buffer) != null ? buffer.position() - start : 0;
  }

  @Override
  public long read(ByteBuffer[] buffers, int offset, int length) throws IOException {
    Objects.checkFromIndexSize(offset, length, buffers.length);
    requireConnected();
    for (int i = offset; i < offset + length; i++) {
      requireWritable(buffers[i]);
    }
    ByteBuffer staging = takeStaging(Buffers.remaining(buffers, offset, length));
    int read = read(staging);
    for (int i = offset, done = 0; done < read; i++) {
      ByteBuffer part = buffers[i];
      int bytes = Math.min(part.remaining(), read - done);
      part.put(part.position(), staging, done, bytes).position(part.position() + bytes);
      done += bytes;
    }
    spareStaging.set(staging);
    return read;
  }

  @Override
  public int send(ByteBuffer buffer, SocketAddress target) throws IOException {
    Objects.requireNonNull(buffer);
    return target instanceof InetSocketAddress address && !address.isUnresolved()
        ? transmit(buffer, address)
        : inner.send(buffer, target); // Throws what the JDK throws for such a target.
  }

  @Override
  public int write(ByteBuffer buffer) throws IOException {
    Objects.requireNonNull(buffer);
    requireConnected();
    return transmit(buffer, null);
  }

  @Override
  public long write(ByteBuffer[] buffers, int offset, int length) throws IOException {
    Objects.checkFromIndexSize(offset, length, buffers.length);
    requireConnected();
    ByteBuffer staging = takeStaging(Buffers.remaining(buffers, offset, length));
    for (int i = offset, done = 0; done < staging.limit(); i++) {
      int bytes = Math.min(buffers[i].remaining(), staging.limit() - done);
      staging.put(done, buffers[i], buffers[i].position(), bytes);
      done += bytes;
    }
    int written = transmit(staging, null);
    for (int i = offset; written > 0 && i < offset + length; i++) {
      buffers[i].position(buffers[i].limit());
    }
    spareStaging.set(staging);
    return written;
  }

  private int transmit(ByteBuffer buffer, @Nullable InetSocketAddress target) throws IOException {
    try {
      return datagrams.send(buffer, target);
    } catch (ClosedChannelException e) {
      throw afterClose(e);
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  /** The adaptor's receive, with its timeout. */
  void receive(DatagramPacket packet) throws IOException {
    try {
      datagrams.receive(packet);
    } catch (ClosedChannelException e) {
      throw afterClose(e);
    } finally {
      if (!inner.isOpen()) {
        close();
      }
    }
  }

  private ByteBuffer takeStaging(long wanted) {
    int bytes = (int) Math.min(wanted, STAGING_BYTES);
    ByteBuffer spare = spareStaging.getAndSet(null);
    return spare != null && spare.capacity() >= bytes
        ? spare.clear().limit(bytes)
        : ByteBuffer.allocateDirect(Math.min(2 * bytes, STAGING_BYTES)).limit(bytes);
  }

  private void requireConnected() throws ClosedChannelException {
    if (!isOpen()) {
      throw new ClosedChannelException();
    }
    if (!datagrams.isConnected()) {
      throw new NotYetConnectedException();
    }
  }

  private static void requireWritable(ByteBuffer buffer) {
    if (buffer.isReadOnly()) {
      throw new IllegalArgumentException("Read-only buffer");
    }
  }

  /** An interrupt closes the channel, whether the JDK's channel saw it or not. */
  private ClosedChannelException afterClose(ClosedChannelException cause) throws IOException {
    close();
    return cause;
  }

  @Override
  public MembershipKey join(InetAddress group, NetworkInterface via) throws IOException {
    return wrap(inner.join(group, via));
  }

  @Override
  public MembershipKey join(InetAddress group, NetworkInterface via, InetAddress source)
      throws IOException {
    return wrap(inner.join(group, via, source));
  }

  private MembershipKey wrap(MembershipKey joined) {
    datagrams.joined(
        new Membership(joined.group(), joined.networkInterface(), joined.sourceAddress(), false));
    memberships.keySet().removeIf(key -> !key.isValid());
    return memberships.computeIfAbsent(joined, key -> new RingwayMembershipKey(this, key));
  }

  @Override
  public DatagramSocket socket() {
    DatagramSocket existing = adaptor;
    return existing != null ? existing : createAdaptor();
  }

  private DatagramSocket createAdaptor() {
    synchronized (adaptorLock) {
      try {
        if (adaptor == null) {
          adaptor = new DatagramSocketAdaptor(this, (MulticastSocket) inner.socket());
        }
        return adaptor;
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  @Override
  public <T> DatagramChannel setOption(SocketOption<T> name, T value) throws IOException {
    datagrams.change(() -> inner.setOption(name, value));
    return this;
  }

  @Override
  public <T> T getOption(SocketOption<T> name) throws IOException {
    return inner.getOption(name);
  }

  @Override
  public Set<SocketOption<?>> supportedOptions() {
    return inner.supportedOptions();
  }

  @Override
  public @Nullable SocketAddress getLocalAddress() throws IOException {
    return inner.getLocalAddress();
  }

  @Override
  public boolean isConnected() {
    return inner.isConnected();
  }

  @Override
  public @Nullable SocketAddress getRemoteAddress() throws IOException {
    return inner.getRemoteAddress();
  }

  @Override
  public InnerKeys innerKeys() {
    return innerKeys;
  }

  @Override
  protected void implConfigureBlocking(boolean block) throws IOException {
    datagrams.configureBlocking(block, () -> innerKeys.configureBlocking(block));
  }

  @Override
  protected void implCloseSelectableChannel() throws IOException {
    datagrams.close();
  }

  /** Joins the socket to its selectors without referring to the channel, which may be dropped. */
  private static final class Rings implements InnerKeys.WatchSource {
    final InnerKeys keys;
    final Datagrams datagrams;

    Rings(DatagramChannel inner, Transport transport, InterruptHook.@Nullable Factory interrupts) {
      keys = new InnerKeys(inner, this);
      datagrams = transport.datagrams().open(inner, keys::recheck, interrupts);
    }

    @Override
    public @Nullable Watch watch(Doorbells doorbells, Runnable onReady) {
      return datagrams.watch(doorbells, onReady);
    }

    @Override
    public void onDeregistered() {
      // A datagram socket's close waits for no selector.
    }
  }
}
