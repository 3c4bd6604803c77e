package io.ringway.internal.socket;

import io.ringway.internal.channel.CloseWhenDropped;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.ref.Reference;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.SocketImpl;
import java.net.SocketOption;
import java.net.SocketTimeoutException;
import java.net.StandardSocketOptions;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SelectionKey;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.channels.UnsupportedAddressTypeException;
import java.nio.channels.spi.SelectorProvider;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A {@link java.net.ServerSocket} on one of Ringway's channels. */
public final class ListenerSocketImpl extends ChannelSocketImpl {
  private final SelectorProvider provider;
  private volatile @Nullable Listener listener;

  /**
   * A listening channel has no such option, so it is set on each connection. Zero is the default.
   */
  private volatile int trafficClass;

  private record Listener(ServerSocketChannel channel, BlockingCall accepts) {
    void close() throws IOException {
      try (channel) {
        accepts.close();
      }
    }
  }

  public ListenerSocketImpl(SelectorProvider provider) {
    this.provider = provider;
  }

  @Override
  protected void create(boolean stream) throws IOException {
    ServerSocketChannel channel = provider.openServerSocketChannel();
    channel.configureBlocking(false);
    var created = new Listener(channel, new BlockingCall(channel));
    CloseWhenDropped.closeAfter(this, created::close);
    listener = created;
  }

  private Listener listener() throws SocketException {
    Listener created = listener;
    if (created == null) {
      throw new SocketException("Socket not created");
    }
    return created;
  }

  @Override
  ServerSocketChannel channel() throws SocketException {
    return listener().channel();
  }

  /** Only notes the address: a channel binds and listens in one call, and listen comes next. */
  @Override
  protected void bind(InetAddress host, int port) {
    address = host;
    localport = port;
  }

  @Override
  protected void listen(int backlog) throws IOException {
    try {
      channel().bind(new InetSocketAddress(address, localport), backlog);
      localport = localAddress().getPort();
    } catch (UnsupportedAddressTypeException e) {
      throw familyUnavailable();
    } catch (IOException e) {
      throw asSocketException(e);
    }
  }

  @Override
  protected void accept(SocketImpl into) throws IOException {
    if (!(into instanceof ClientSocketImpl client)) {
      throw new IOException(
          "With ringway.sockets, cannot accept into a " + into.getClass().getName());
    }
    try {
      if (listener()
              .accepts()
              .await(SelectionKey.OP_ACCEPT, timeoutMillis(), () -> tryAccept(client))
          == 0) {
        throw new SocketTimeoutException("Accept timed out");
      }
    } catch (ClosedChannelException e) {
      throw asSocketException(e);
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  private int tryAccept(ClientSocketImpl client) throws IOException {
    SocketChannel connection = channel().accept();
    if (connection == null) {
      return 0;
    }
    client.adopt(connection);
    if (trafficClass != 0) {
      connection.setOption(StandardSocketOptions.IP_TOS, trafficClass);
    }
    return 1;
  }

  @Override
  protected <T> void setOption(SocketOption<T> option, T value) throws IOException {
    if (!option.equals(StandardSocketOptions.IP_TOS)) {
      super.setOption(option, value);
    } else if (value instanceof Integer bits && bits >= 0 && bits <= 255) {
      trafficClass = bits;
    } else {
      throw new IllegalArgumentException("Invalid IP_TOS value");
    }
  }

  @Override
  protected <T> T getOption(SocketOption<T> option) throws IOException {
    return option.equals(StandardSocketOptions.IP_TOS)
        ? option.type().cast(trafficClass)
        : super.getOption(option);
  }

  @Override
  protected Set<SocketOption<?>> supportedOptions() {
    Set<SocketOption<?>> options = channelOptions();
    options.add(StandardSocketOptions.IP_TOS);
    return options;
  }

  @Override
  protected void close() throws IOException {
    listener().close();
  }

  @Override
  protected void connect(SocketAddress remote, int timeoutMillis) throws IOException {
    throw new SocketException("A listener has no connection");
  }

  @Override
  protected InputStream getInputStream() throws IOException {
    throw new SocketException("A listener has no connection");
  }

  @Override
  protected OutputStream getOutputStream() throws IOException {
    throw new SocketException("A listener has no connection");
  }

  @Override
  protected int available() throws IOException {
    throw new SocketException("A listener has no connection");
  }

  @Override
  protected void sendUrgentData(int data) throws IOException {
    throw new SocketException("A listener has no connection");
  }
}
