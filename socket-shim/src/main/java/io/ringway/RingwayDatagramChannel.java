package io.ringway;

import io.ringway.internal.transport.Transport;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.MulticastSocket;
import java.net.NetworkInterface;
import java.net.SocketAddress;
import java.net.SocketOption;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.MembershipKey;
import java.nio.channels.spi.SelectorProvider;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A datagram channel on the kernel, which Ringway's selector accepts and the stats show. */
final class RingwayDatagramChannel extends DatagramChannel implements Wrapper {
  private final DatagramChannel inner;
  private final InnerKeys innerKeys;
  private final KernelSlot slot;

  /** By the inner channel's key, since joining a group again returns the same key. */
  private final Map<MembershipKey, MembershipKey> memberships = new ConcurrentHashMap<>();

  private final Object adaptorLock = new Object();
  private volatile @Nullable DatagramSocket adaptor;

  RingwayDatagramChannel(SelectorProvider provider, DatagramChannel inner, Transport transport) {
    super(provider);
    this.inner = inner;
    this.innerKeys = new InnerKeys(inner);
    this.slot = new KernelSlot(transport.stats());
    // The JDK closes a datagram channel that is dropped, and the slot must go with it.
    Abandoned.closeAfter(this, slot::release);
  }

  @Override
  public DatagramChannel bind(@Nullable SocketAddress local) throws IOException {
    inner.bind(local);
    publishAddresses();
    return this;
  }

  @Override
  public DatagramChannel connect(SocketAddress remote) throws IOException {
    inner.connect(remote);
    publishAddresses();
    return this;
  }

  @Override
  public DatagramChannel disconnect() throws IOException {
    inner.disconnect();
    publishAddresses();
    return this;
  }

  void publishAddresses() {
    slot.showDatagrams(inner);
  }

  @Override
  public @Nullable SocketAddress receive(ByteBuffer buffer) throws IOException {
    int start = buffer.position();
    SocketAddress sender;
    try {
      sender = inner.receive(buffer);
    } finally {
      afterKernelIo();
    }
    slot.countReceive(sender != null, buffer.position() - start);
    return sender;
  }

  @Override
  public int read(ByteBuffer buffer) throws IOException {
    int bytes;
    try {
      bytes = inner.read(buffer);
    } finally {
      afterKernelIo();
    }
    slot.countReceive(bytes > 0, bytes);
    return bytes;
  }

  @Override
  public long read(ByteBuffer[] buffers, int offset, int length) throws IOException {
    long bytes;
    try {
      bytes = inner.read(buffers, offset, length);
    } finally {
      afterKernelIo();
    }
    slot.countReceive(bytes > 0, bytes);
    return bytes;
  }

  @Override
  public int send(ByteBuffer buffer, SocketAddress target) throws IOException {
    int bytes;
    try {
      bytes = inner.send(buffer, target);
    } finally {
      afterKernelIo();
    }
    slot.countSend(!buffer.hasRemaining(), bytes);
    return bytes;
  }

  @Override
  public int write(ByteBuffer buffer) throws IOException {
    int bytes;
    try {
      bytes = inner.write(buffer);
    } finally {
      afterKernelIo();
    }
    slot.countSend(!buffer.hasRemaining(), bytes);
    return bytes;
  }

  @Override
  public long write(ByteBuffer[] buffers, int offset, int length) throws IOException {
    long bytes;
    try {
      bytes = inner.write(buffers, offset, length);
    } finally {
      afterKernelIo();
    }
    slot.countSend(bytes > 0, bytes);
    return bytes;
  }

  /** The adaptor's send. */
  void send(DatagramPacket packet) throws IOException {
    try {
      inner.socket().send(packet);
    } finally {
      afterKernelIo();
    }
    slot.countSend(true, packet.getLength());
  }

  /** The adaptor's send with a time to live of its own. */
  @SuppressWarnings("deprecation")
  void send(DatagramPacket packet, byte timeToLive) throws IOException {
    try {
      ((MulticastSocket) inner.socket()).send(packet, timeToLive);
    } finally {
      afterKernelIo();
    }
    slot.countSend(true, packet.getLength());
  }

  /** The adaptor's receive, with its timeout. */
  void receive(DatagramPacket packet) throws IOException {
    try {
      inner.socket().receive(packet);
    } finally {
      afterKernelIo();
    }
    slot.countReceive(true, packet.getLength());
  }

  /** Catches up with the inner channel, which an interrupt closes and a first datagram binds. */
  private void afterKernelIo() throws IOException {
    if (!inner.isOpen()) {
      close();
    } else if (!slot.isShown()) {
      publishAddresses();
    }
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
    inner.setOption(name, value);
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
    innerKeys.configureBlocking(block);
  }

  @Override
  protected void implCloseSelectableChannel() throws IOException {
    slot.release();
    inner.close();
  }
}
