package io.ringway;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.MulticastSocket;
import java.net.NetworkInterface;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.SocketOption;
import java.nio.channels.DatagramChannel;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What {@link DatagramChannel#socket()} returns: like the JDK's, a {@link MulticastSocket}. */
@SuppressWarnings({"deprecation", "UnsynchronizedOverridesSynchronized"})
final class DatagramSocketAdaptor extends MulticastSocket {
  private final RingwayDatagramChannel channel;
  private final MulticastSocket inner;

  DatagramSocketAdaptor(RingwayDatagramChannel channel, MulticastSocket inner) throws IOException {
    // Every constructor that a subclass can reach opens a socket, which we have no use for.
    super((SocketAddress) null);
    super.close();
    this.channel = channel;
    this.inner = inner;
  }

  @Override
  public DatagramChannel getChannel() {
    return channel;
  }

  @Override
  public void bind(@Nullable SocketAddress local) throws SocketException {
    inner.bind(local);
    channel.publishAddresses();
  }

  @Override
  public void connect(InetAddress address, int port) {
    inner.connect(address, port);
    channel.publishAddresses();
  }

  @Override
  public void connect(SocketAddress remote) throws SocketException {
    inner.connect(remote);
    channel.publishAddresses();
  }

  @Override
  public void disconnect() {
    inner.disconnect();
    channel.publishAddresses();
  }

  @Override
  public void send(DatagramPacket packet) throws IOException {
    channel.send(packet);
  }

  @Override
  public void send(DatagramPacket packet, byte timeToLive) throws IOException {
    channel.send(packet, timeToLive);
  }

  @Override
  public void receive(DatagramPacket packet) throws IOException {
    channel.receive(packet);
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
    inner.setReceiveBufferSize(bytes);
  }

  @Override
  public int getReceiveBufferSize() throws SocketException {
    return inner.getReceiveBufferSize();
  }

  @Override
  public void setReuseAddress(boolean on) throws SocketException {
    inner.setReuseAddress(on);
  }

  @Override
  public boolean getReuseAddress() throws SocketException {
    return inner.getReuseAddress();
  }

  @Override
  public void setBroadcast(boolean on) throws SocketException {
    inner.setBroadcast(on);
  }

  @Override
  public boolean getBroadcast() throws SocketException {
    return inner.getBroadcast();
  }

  @Override
  public void setTrafficClass(int trafficClass) throws SocketException {
    inner.setTrafficClass(trafficClass);
  }

  @Override
  public int getTrafficClass() throws SocketException {
    return inner.getTrafficClass();
  }

  @Override
  public void setTTL(byte timeToLive) throws IOException {
    inner.setTTL(timeToLive);
  }

  @Override
  public byte getTTL() throws IOException {
    return inner.getTTL();
  }

  @Override
  public void setTimeToLive(int timeToLive) throws IOException {
    inner.setTimeToLive(timeToLive);
  }

  @Override
  public int getTimeToLive() throws IOException {
    return inner.getTimeToLive();
  }

  @Override
  public void joinGroup(InetAddress group) throws IOException {
    inner.joinGroup(group);
  }

  @Override
  public void leaveGroup(InetAddress group) throws IOException {
    inner.leaveGroup(group);
  }

  @Override
  public void joinGroup(SocketAddress group, @Nullable NetworkInterface via) throws IOException {
    inner.joinGroup(group, via);
  }

  @Override
  public void leaveGroup(SocketAddress group, @Nullable NetworkInterface via) throws IOException {
    inner.leaveGroup(group, via);
  }

  @Override
  public void setInterface(InetAddress address) throws SocketException {
    inner.setInterface(address);
  }

  @Override
  public InetAddress getInterface() throws SocketException {
    return inner.getInterface();
  }

  @Override
  public void setNetworkInterface(NetworkInterface via) throws SocketException {
    inner.setNetworkInterface(via);
  }

  @Override
  public NetworkInterface getNetworkInterface() throws SocketException {
    return inner.getNetworkInterface();
  }

  @Override
  public void setLoopbackMode(boolean disable) throws SocketException {
    inner.setLoopbackMode(disable);
  }

  @Override
  public boolean getLoopbackMode() throws SocketException {
    return inner.getLoopbackMode();
  }
}
