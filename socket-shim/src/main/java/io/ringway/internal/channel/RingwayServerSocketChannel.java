package io.ringway.internal.channel;

import io.ringway.internal.boot.Transport;
import io.ringway.internal.selector.InnerKeys;
import io.ringway.internal.selector.Wrapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ServerSocket;
import java.net.SocketAddress;
import java.net.SocketOption;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.channels.spi.SelectorProvider;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A kernel listener whose accepted connections are Ringway's channels. */
public final class RingwayServerSocketChannel extends ServerSocketChannel implements Wrapper {
  private final ServerSocketChannel inner;
  private final InnerKeys innerKeys;
  private final Transport transport;
  private final ListenerRecord slot;
  private final Object adaptorLock = new Object();
  private volatile @Nullable ServerSocket adaptor;

  public RingwayServerSocketChannel(
      SelectorProvider provider, ServerSocketChannel inner, Transport transport) {
    super(provider);
    this.inner = inner;
    this.innerKeys = new InnerKeys(inner);
    this.transport = transport;
    this.slot = new ListenerRecord(transport);
    transport.streams().beforeListening(inner);
  }

  @Override
  public ServerSocketChannel bind(@Nullable SocketAddress local, int backlog) throws IOException {
    inner.bind(local, backlog);
    publishIfListening();
    return this;
  }

  public void publishIfListening() {
    slot.showListener(inner);
  }

  @Override
  public @Nullable SocketChannel accept() throws IOException {
    try {
      SocketChannel connection = inner.accept();
      return connection == null ? null : adopt(connection);
    } finally {
      closeIfInnerClosed();
    }
  }

  /** Wraps a connection that the inner channel accepted, or closes it if that fails. */
  RingwaySocketChannel adopt(SocketChannel connection) throws IOException {
    try {
      return RingwaySocketChannel.accepted(provider(), connection, transport);
    } catch (IOException | RuntimeException e) {
      connection.close();
      throw e;
    }
  }

  /** An interrupt closes the inner channel alone. */
  void closeIfInnerClosed() throws IOException {
    if (!inner.isOpen()) {
      close();
    }
  }

  @Override
  public ServerSocket socket() {
    ServerSocket existing = adaptor;
    return existing != null ? existing : createAdaptor();
  }

  private ServerSocket createAdaptor() {
    synchronized (adaptorLock) {
      try {
        if (adaptor == null) {
          adaptor = new ServerSocketAdaptor(this, inner.socket());
        }
        return adaptor;
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  @Override
  public <T> ServerSocketChannel setOption(SocketOption<T> name, T value) throws IOException {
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

  @Override
  public String toString() {
    return inner.toString();
  }
}
