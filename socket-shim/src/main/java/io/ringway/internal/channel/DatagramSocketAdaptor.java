package io.ringway.internal.channel;

import io.ringway.internal.jdk.JdkDatagramSocket;
import io.ringway.internal.spi.DatagramBinding.Membership;
import io.ringway.internal.udp.Datagrams.KernelCall;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.MulticastSocket;
import java.net.NetworkInterface;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.SocketOption;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.DatagramChannel;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * What {@link DatagramChannel#socket()} returns: like the JDK's, a {@link MulticastSocket}. With
 * the agent it is also the delegate to which every {@link DatagramSocket} passes its calls.
 */
@SuppressWarnings({"deprecation", "UnsynchronizedOverridesSynchronized"})
public final class DatagramSocketAdaptor extends MulticastSocket {
  private final RingwayDatagramChannel channel;
  private final MulticastSocket inner;
  private final PacketCalls packets;
  private final ReentrantLock timeToLiveLock = new ReentrantLock();

  DatagramSocketAdaptor(RingwayDatagramChannel channel, MulticastSocket inner) throws IOException {
    super(JdkDatagramSocket.noDelegate());
    if (JdkDatagramSocket.noDelegate() == null) {
      super.close(); // That opened a socket, which we have no use for.
    }
    this.channel = channel;
    this.inner = inner;
    packets = new PacketCalls(channel, inner);
  }

  @Override
  public DatagramChannel getChannel() {
    return channel;
  }

  @Override
  public void bind(@Nullable SocketAddress local) throws SocketException {
    channel.datagrams().prepareToBind(local);
    change(() -> inner.bind(local));
  }

  @Override
  public void connect(InetAddress address, int port) {
    boolean valid = address != null && port == (char) port;
    SocketAddress remote = valid ? new InetSocketAddress(address, port) : null;
    unchecked(() -> channel.datagrams().connect(remote, () -> inner.connect(address, port)));
  }

  @Override
  public void connect(SocketAddress remote) throws SocketException {
    try {
      channel.datagrams().connect(remote, () -> inner.connect(remote));
    } catch (IOException e) {
      throw translate(e);
    }
  }

  @Override
  public void disconnect() {
    unchecked(() -> channel.datagrams().changePeer(inner::disconnect));
  }

  @Override
  public void send(DatagramPacket packet) throws IOException {
    packets.send(packet);
  }

  @Override
  public void send(DatagramPacket packet, byte timeToLive) throws IOException {
    timeToLiveLock.lock();
    try {
      int usual = getTimeToLive();
      setTTL(timeToLive);
      try {
        send(packet);
      } finally {
        setTimeToLive(usual);
      }
    } finally {
      timeToLiveLock.unlock();
    }
  }

  @Override
  public void receive(DatagramPacket packet) throws IOException {
    packets.receive(packet);
  }

  private void change(KernelCall call) throws SocketException {
    try {
      channel.datagrams().change(call);
    } catch (IOException e) {
      throw translate(e);
    }
  }

  private static void unchecked(KernelCall call) {
    try {
      call.run();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static SocketException translate(IOException cause) {
    if (cause instanceof SocketException same) {
      return same;
    }
    String message = cause instanceof ClosedChannelException ? "Socket closed" : cause.getMessage();
    SocketException translated = new SocketException(message);
    translated.initCause(cause);
    return translated;
  }

  /** With no interface named, the JDK uses the one that was set for sends, if any was. */
  private Membership membership(InetAddress group, @Nullable NetworkInterface named)
      throws SocketException {
    NetworkInterface via = named != null ? named : inner.getNetworkInterface();
    return new Membership(group, via.getIndex() > 0 ? via : null, null, false);
  }

  @Override
  public void close() {
    try {
      channel.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public boolean isClosed() {
    return !channel.isOpen();
  }

  @Override
  public <T> DatagramSocket setOption(SocketOption<T> name, T value) throws IOException {
    channel.setOption(name, value);
    return this;
  }

  @Override
  public <T> T getOption(SocketOption<T> name) throws IOException {
    return channel.getOption(name);
  }

  @Override
  public Set<SocketOption<?>> supportedOptions() {
    return channel.supportedOptions();
  }

  @Override
  public boolean isBound() {
    return inner.isBound();
  }

  @Override
  public boolean isConnected() {
    return inner.isConnected();
  }

  @Override
  public @Nullable InetAddress getInetAddress() {
    return inner.getInetAddress();
  }

  @Override
  public int getPort() {
    return inner.getPort();
  }

  @Override
  public @Nullable SocketAddress getRemoteSocketAddress() {
    return inner.getRemoteSocketAddress();
  }

  @Override
  public @Nullable SocketAddress getLocalSocketAddress() {
    return inner.getLocalSocketAddress();
  }

  @Override
  public @Nullable InetAddress getLocalAddress() {
    return inner.getLocalAddress();
  }

  @Override
  public int getLocalPort() {
    return inner.getLocalPort();
  }

  @Override
  public void setSoTimeout(int timeoutMillis) throws SocketException {
    inner.setSoTimeout(timeoutMillis);
  }

  @Override
  public int getSoTimeout() throws SocketException {
    return inner.getSoTimeout();
  }

  @Override
  public void setSendBufferSize(int bytes) throws SocketException {
    inner.setSendBufferSize(bytes);
  }

  @Override
  public int getSendBufferSize() throws SocketException {
    return inner.getSendBufferSize();
  }

  @Override
  public void setReceiveBufferSize(int bytes) throws SocketException {
    change(() -> inner.setReceiveBufferSize(bytes));
  }

  @Override
  public int getReceiveBufferSize() throws SocketException {
    return inner.getReceiveBufferSize();
  }

  @Override
  public void setReuseAddress(boolean on) throws SocketException {
    change(() -> inner.setReuseAddress(on));
  }

  @Override
  public boolean getReuseAddress() throws SocketException {
    return inner.getReuseAddress();
  }

  @Override
  public void setBroadcast(boolean on) throws SocketException {
    change(() -> inner.setBroadcast(on));
  }

  @Override
  public boolean getBroadcast() throws SocketException {
    return inner.getBroadcast();
  }

  @Override
  public void setTrafficClass(int trafficClass) throws SocketException {
    inner.setTrafficClass(trafficClass);
    channel.datagrams().onOptionChanged();
  }

  @Override
  public int getTrafficClass() throws SocketException {
    return inner.getTrafficClass();
  }

  @Override
  public void setTTL(byte timeToLive) throws IOException {
    inner.setTTL(timeToLive);
    channel.datagrams().onOptionChanged();
  }

  @Override
  public byte getTTL() throws IOException {
    return inner.getTTL();
  }

  @Override
  public void setTimeToLive(int timeToLive) throws IOException {
    inner.setTimeToLive(timeToLive);
    channel.datagrams().onOptionChanged();
  }

  @Override
  public int getTimeToLive() throws IOException {
    return inner.getTimeToLive();
  }

  @Override
  public void joinGroup(InetAddress group) throws IOException {
    inner.joinGroup(group);
    channel.datagrams().joined(membership(group, null));
  }

  @Override
  public void leaveGroup(InetAddress group) throws IOException {
    inner.leaveGroup(group);
    channel.datagrams().left(membership(group, null));
  }

  @Override
  public void joinGroup(SocketAddress group, @Nullable NetworkInterface via) throws IOException {
    inner.joinGroup(group, via);
    channel.datagrams().joined(membership(((InetSocketAddress) group).getAddress(), via));
  }

  @Override
  public void leaveGroup(SocketAddress group, @Nullable NetworkInterface via) throws IOException {
    inner.leaveGroup(group, via);
    channel.datagrams().left(membership(((InetSocketAddress) group).getAddress(), via));
  }

  @Override
  public void setInterface(InetAddress address) throws SocketException {
    inner.setInterface(address);
    channel.datagrams().onOptionChanged();
  }

  @Override
  public InetAddress getInterface() throws SocketException {
    return inner.getInterface();
  }

  @Override
  public void setNetworkInterface(NetworkInterface via) throws SocketException {
    inner.setNetworkInterface(via);
    channel.datagrams().onOptionChanged();
  }

  @Override
  public NetworkInterface getNetworkInterface() throws SocketException {
    return inner.getNetworkInterface();
  }

  @Override
  public void setLoopbackMode(boolean disable) throws SocketException {
    inner.setLoopbackMode(disable);
    channel.datagrams().onOptionChanged();
  }

  @Override
  public boolean getLoopbackMode() throws SocketException {
    return inner.getLoopbackMode();
  }
}
