package io.ringway.internal.socket;

import io.ringway.internal.channel.CloseWhenDropped;
import io.ringway.internal.channel.RingwaySocketChannel;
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
import java.net.UnknownHostException;
import java.nio.channels.SocketChannel;
import java.nio.channels.UnsupportedAddressTypeException;
import java.nio.channels.spi.SelectorProvider;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** A {@link java.net.Socket}, connecting or accepted, on one of Ringway's channels. */
public final class ClientSocketImpl extends ChannelSocketImpl {
  private final SelectorProvider provider;

  /** Null if the program asked for no proxy. */
  private final @Nullable ProxyRouter router;

  private volatile @Nullable SocketConnection connection;

  /** The thread inside the router, which calls back here to create and connect the first hop. */
  private final AtomicReference<@Nullable Thread> routing = new AtomicReference<>();

  public ClientSocketImpl(SelectorProvider provider, @Nullable ProxyRouter router) {
    this.provider = provider;
    this.router = router;
  }

  @Override
  protected void create(boolean stream) throws IOException {
    if (!stream) {
      throw new SocketException("With ringway.sockets, a Socket cannot carry datagrams");
    }
    if (connection == null) {
      own(provider.openSocketChannel());
    }
  }

  /** Takes an accepted connection, in place of any socket that setting an option has created. */
  void adopt(SocketChannel accepted) throws IOException {
    close();
    own(accepted);
    var remote = (InetSocketAddress) accepted.getRemoteAddress();
    address = remote.getAddress();
    port = remote.getPort();
    localport = localAddress().getPort();
  }

  private void own(SocketChannel channel) throws IOException {
    var owned = new SocketConnection((RingwaySocketChannel) channel);
    CloseWhenDropped.closeAfter(this, owned);
    connection = owned;
  }

  private SocketConnection connection() throws SocketException {
    SocketConnection created = connection;
    if (created == null) {
      throw new SocketException("Socket not created");
    }
    return created;
  }

  @Override
  RingwaySocketChannel channel() throws SocketException {
    return connection().channel();
  }

  @Override
  protected void bind(InetAddress host, int port) throws IOException {
    try {
      channel().bind(new InetSocketAddress(host, port));
      localport = localAddress().getPort();
    } catch (UnsupportedAddressTypeException e) {
      throw familyUnavailable();
    } catch (IOException e) {
      throw asSocketException(e);
    }
  }

  @Override
  protected void connect(SocketAddress remote, int timeoutMillis) throws IOException {
    if (router == null || Thread.currentThread().equals(routing.get())) {
      connectFirstHop((InetSocketAddress) remote, timeoutMillis);
      return;
    }
    if (!routing.compareAndSet(null, Thread.currentThread())) {
      throw new SocketException("Connection in progress");
    }
    try {
      InetSocketAddress peer = router.connect(this, remote, timeoutMillis);
      address = peer.getAddress();
      port = peer.getPort();
    } finally {
      routing.set(null);
    }
  }

  private void connectFirstHop(InetSocketAddress hop, int timeoutMillis) throws IOException {
    if (hop.isUnresolved()) {
      throw new UnknownHostException(hop.getHostName());
    }
    address = hop.getAddress().isAnyLocalAddress() ? InetAddress.getLocalHost() : hop.getAddress();
    port = hop.getPort();
    connection().connect(new InetSocketAddress(address, port), timeoutMillis);
    localport = channel().socket().getLocalPort();
  }

  @Override
  public void setOption(int id, Object value) throws SocketException {
    if (id == SO_OOBINLINE) {
      channel().socket().setOOBInline((Boolean) value);
    } else {
      super.setOption(id, value);
    }
  }

  @Override
  public Object getOption(int id) throws SocketException {
    return id == SO_OOBINLINE ? channel().socket().getOOBInline() : super.getOption(id);
  }

  @Override
  protected Set<SocketOption<?>> supportedOptions() {
    Set<SocketOption<?>> options = channelOptions();
    options.removeIf(option -> option.name().equals("SO_OOBINLINE")); // The JDK's private one.
    return options;
  }

  @Override
  protected InputStream getInputStream() {
    return new Input();
  }

  @Override
  protected OutputStream getOutputStream() {
    return new Output();
  }

  @Override
  protected boolean supportsUrgentData() {
    return true;
  }

  @Override
  protected int available() throws IOException {
    return connection().available();
  }

  @Override
  protected void sendUrgentData(int data) throws IOException {
    connection().sendUrgentData(data);
  }

  @Override
  protected void shutdownInput() throws IOException {
    connection().shutdownInput();
  }

  @Override
  protected void shutdownOutput() throws IOException {
    connection().shutdownOutput();
  }

  @Override
  protected void close() throws IOException {
    SocketConnection created = connection;
    if (created != null) {
      created.close();
    }
  }

  @Override
  protected void listen(int backlog) throws IOException {
    throw new SocketException("Not a listener");
  }

  @Override
  protected void accept(SocketImpl into) throws IOException {
    throw new SocketException("Not a listener");
  }

  // The fences keep a socket that is only being read or written from counting as abandoned.

  private final class Input extends InputStream {
    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      try {
        return connection().read(bytes, offset, length, timeoutMillis());
      } finally {
        Reference.reachabilityFence(this);
      }
    }

    @Override
    public int available() throws IOException {
      return connection().available();
    }

    @Override
    public void close() throws IOException {
      connection().close();
    }
  }

  private final class Output extends OutputStream {
    @Override
    public void write(int value) throws IOException {
      write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      try {
        connection().write(bytes, offset, length);
      } finally {
        Reference.reachabilityFence(this);
      }
    }

    @Override
    public void close() throws IOException {
      connection().close();
    }
  }
}
