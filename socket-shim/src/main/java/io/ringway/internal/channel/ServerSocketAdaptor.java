package io.ringway.internal.channel;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.SocketOption;
import java.nio.channels.ServerSocketChannel;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What {@link ServerSocketChannel#socket()} returns. It accepts Ringway's sockets. */
@SuppressWarnings("UnsynchronizedOverridesSynchronized") // Synchronized on 17 only.
public final class ServerSocketAdaptor extends ServerSocket {
  private static final int DEFAULT_BACKLOG = 50;

  private final RingwayServerSocketChannel channel;
  private final ServerSocket inner;

  ServerSocketAdaptor(RingwayServerSocketChannel channel, ServerSocket inner) throws IOException {
    this.channel = channel;
    this.inner = inner;
  }

  @Override
  public ServerSocketChannel getChannel() {
    return channel;
  }

  @Override
  public void bind(@Nullable SocketAddress local) throws IOException {
    bind(local, DEFAULT_BACKLOG);
  }

  @Override
  public void bind(@Nullable SocketAddress local, int backlog) throws IOException {
    inner.bind(local, backlog);
    channel.publishIfListening();
  }

  @Override
  public Socket accept() throws IOException {
    try {
      return channel.adopt(inner.accept().getChannel()).socket();
    } finally {
      channel.closeIfInnerClosed();
    }
  }

  @Override
  public boolean isClosed() {
    return !channel.isOpen();
  }

  @Override
  public <T> ServerSocket setOption(SocketOption<T> name, T value) throws IOException {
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
  public void close() throws IOException {
    channel.close();
  }

  @Override
  public @Nullable InetAddress getInetAddress() {
    return inner.getInetAddress();
  }

  @Override
  public int getLocalPort() {
    return inner.getLocalPort();
  }

  @Override
  public @Nullable SocketAddress getLocalSocketAddress() {
    return inner.getLocalSocketAddress();
  }

  @Override
  public boolean isBound() {
    return inner.isBound();
  }

  @Override
  public void setSoTimeout(int timeoutMillis) throws SocketException {
    inner.setSoTimeout(timeoutMillis);
  }

  @Override
  public int getSoTimeout() throws IOException {
    return inner.getSoTimeout();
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
  public void setReceiveBufferSize(int bytes) throws SocketException {
    inner.setReceiveBufferSize(bytes);
  }

  @Override
  public int getReceiveBufferSize() throws SocketException {
    return inner.getReceiveBufferSize();
  }

  @Override
  public String toString() {
    return inner.toString();
  }
}
