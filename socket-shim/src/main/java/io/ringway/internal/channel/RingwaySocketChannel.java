package io.ringway.internal.channel;

import static java.net.StandardSocketOptions.SO_RCVBUF;
import static java.net.StandardSocketOptions.SO_SNDBUF;

import io.ringway.internal.boot.Transport;
import io.ringway.internal.config.Role;
import io.ringway.internal.selector.InnerKeys;
import io.ringway.internal.selector.Wrapper;
import io.ringway.internal.spi.QuickReader;
import io.ringway.internal.tcp.ChannelSocket;
import io.ringway.internal.tcp.Stream;
import io.ringway.internal.tcp.StreamOwner;
import io.ringway.internal.waiting.Doorbells;
import io.ringway.internal.waiting.Watch;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketOption;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousCloseException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.channels.IllegalBlockingModeException;
import java.nio.channels.NotYetConnectedException;
import java.nio.channels.SocketChannel;
import java.nio.channels.spi.SelectorProvider;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Connecting is the JDK's. Once a TCP connection stands, every byte passes through its {@link
 * Stream}; a Unix-domain channel has none, and stays with the JDK.
 */
public final class RingwaySocketChannel extends ForwardingSocketChannel implements Wrapper {
  private final Transport transport;
  private final Role role;
  private final Owner owner = new Owner();
  private final InnerKeys innerKeys;

  // Written under the owner's monitor.
  private volatile @Nullable Stream stream;
  private volatile boolean unixDomain;
  private volatile @Nullable Socket adaptor;
  private boolean oobInline;
  private boolean sendBufferIsSet;

  private RingwaySocketChannel(
      SelectorProvider provider, SocketChannel inner, Transport transport, Role role) {
    super(provider, inner);
    this.transport = transport;
    this.role = role;
    innerKeys = new InnerKeys(inner, owner);
  }

  public static RingwaySocketChannel opened(
      SelectorProvider provider, SocketChannel inner, Transport transport) {
    return new RingwaySocketChannel(provider, inner, transport, Role.CLIENT);
  }

  public static RingwaySocketChannel accepted(
      SelectorProvider provider, SocketChannel inner, Transport transport) throws IOException {
    RingwaySocketChannel channel =
        new RingwaySocketChannel(provider, inner, transport, Role.SERVER);
    channel.establish();
    return channel;
  }

  @Override
  public InnerKeys innerKeys() {
    return innerKeys;
  }

  @Override
  void onConnected() throws IOException {
    establish();
  }

  private @Nullable Stream establish() throws IOException {
    if (!(inner.getLocalAddress() instanceof InetSocketAddress local
        && inner.getRemoteAddress() instanceof InetSocketAddress remote)) {
      unixDomain = true;
      return null;
    }
    synchronized (owner) {
      requireOpen();
      Stream current = stream;
      if (current == null) {
        current =
            transport
                .streams()
                .open(
                    owner,
                    new ChannelSocket(inner),
                    role == Role.CLIENT ? connectTimer : null,
                    local,
                    remote);
        current.setUrgentInline(oobInline);
        current.onBuffersSet(sendBufferIsSet);
        stream = current;
      }
      return current;
    }
  }

  /** Null for a Unix-domain channel. No TCP byte may slip past, even right behind the connect. */
  private @Nullable Stream connectedStream() throws IOException {
    requireOpen();
    Stream current = stream;
    if (current != null || unixDomain) {
      return current;
    }
    if (!inner.isConnected()) {
      requireOpen();
      throw new NotYetConnectedException();
    }
    return establish();
  }

  private Stream tcpStream() throws IOException {
    return Objects.requireNonNull(connectedStream());
  }

  @Override
  public int read(ByteBuffer target) throws IOException {
    Stream current = stream;
    int read =
        target.isReadOnly() || current == null || !isOpen()
            ? QuickReader.DECLINED
            : current.readQuickly(target, isBlocking());
    return read != QuickReader.DECLINED ? read : readInAnyState(target);
  }

  private int readInAnyState(ByteBuffer target) throws IOException {
    Stream current = connectedStream();
    try {
      return current == null ? inner.read(target) : current.read(writable(target));
    } catch (ClosedChannelException e) {
      throw afterClose(e);
    }
  }

  @Override
  public long read(ByteBuffer[] targets, int offset, int length) throws IOException {
    Objects.checkFromIndexSize(offset, length, targets.length);
    Stream current = connectedStream();
    try {
      if (current == null) {
        return inner.read(targets, offset, length);
      }
      for (int i = offset; i < offset + length; i++) {
        writable(targets[i]);
      }
      return current.read(targets, offset, length);
    } catch (ClosedChannelException e) {
      throw afterClose(e);
    }
  }

  int read(byte[] bytes, int offset, int length, int timeoutMillis) throws IOException {
    ByteBuffer target = ByteBuffer.wrap(bytes, offset, length);
    if (length == 0) {
      return 0;
    }
    Stream current = tcpStream();
    requireBlocking();
    try {
      return current.read(target, timeoutMillis);
    } catch (ClosedChannelException e) {
      throw afterClose(e);
    }
  }

  @Override
  public int write(ByteBuffer source) throws IOException {
    int length = source.remaining();
    if (length == TransferDetour.JDK_STEP_BYTES) {
      TransferDetour.suspect(source);
    }
    Stream current = stream;
    boolean written = current != null && isOpen() && current.writeQuickly(source, isBlocking());
    return written ? length : writeInAnyState(source);
  }

  private int writeInAnyState(ByteBuffer source) throws IOException {
    Stream current = connectedStream();
    try {
      return current == null ? inner.write(source) : current.write(source);
    } catch (ClosedChannelException e) {
      throw afterClose(e);
    }
  }

  @Override
  public long write(ByteBuffer[] sources, int offset, int length) throws IOException {
    Objects.checkFromIndexSize(offset, length, sources.length);
    Stream current = connectedStream();
    try {
      return current == null
          ? inner.write(sources, offset, length)
          : current.write(sources, offset, length);
    } catch (ClosedChannelException e) {
      throw afterClose(e);
    }
  }

  void write(byte[] bytes, int offset, int length) throws IOException {
    ByteBuffer source = ByteBuffer.wrap(bytes, offset, length);
    while (source.hasRemaining()) {
      requireOpen();
      requireBlocking();
      write(source);
    }
  }

  /** Once the output is shut no byte can pass, and each JDK refuses in words of its own. */
  long sendFile(FileChannel file, long position, long count) throws IOException {
    Stream current = connectedStream();
    try {
      return current == null || inner.socket().isOutputShutdown()
          ? file.transferTo(position, count, inner)
          : current.sendFile(file, position, count);
    } finally {
      closeIfInnerClosed();
    }
  }

  /** See {@link Stream#holdOnKernel}. */
  public void holdOnKernel(boolean held) throws IOException {
    tcpStream().holdOnKernel(held);
  }

  int available() throws IOException {
    return tcpStream().available();
  }

  void sendUrgentData(int data) throws IOException {
    try {
      tcpStream().writeUrgent(data);
    } catch (ClosedChannelException e) {
      throw afterClose(e);
    }
  }

  void setOobInline(boolean inline) throws SocketException {
    inner.socket().setOOBInline(inline);
    synchronized (owner) {
      oobInline = inline;
      Stream current = stream;
      if (current != null) {
        current.setUrgentInline(inline);
      }
    }
  }

  @Override
  void onOptionSet(SocketOption<?> option) {
    if (option.equals(SO_SNDBUF) || option.equals(SO_RCVBUF)) {
      synchronized (owner) {
        sendBufferIsSet |= option.equals(SO_SNDBUF);
        Stream current = stream;
        if (current != null) {
          current.onBuffersSet(sendBufferIsSet);
        }
      }
    }
  }

  @Override
  public SocketChannel shutdownInput() throws IOException {
    Stream current = connectedStream();
    if (current == null) {
      inner.shutdownInput();
    } else {
      current.shutdownInput();
    }
    return this;
  }

  @Override
  public SocketChannel shutdownOutput() throws IOException {
    Stream current = connectedStream();
    if (current == null) {
      inner.shutdownOutput();
    } else {
      current.shutdownOutput();
    }
    return this;
  }

  @Override
  protected void implConfigureBlocking(boolean block) throws IOException {
    Stream current = stream;
    if (current != null) {
      current.awaitIdle();
    }
    innerKeys.configureBlocking(block);
  }

  @Override
  protected void implCloseSelectableChannel() throws IOException {
    Stream current;
    synchronized (owner) {
      current = stream;
    }
    try {
      if (current != null) {
        current.close(!innerKeys.isEmpty());
        if (innerKeys.isEmpty()) {
          current.onDeregistered(); // The last key may have left during the close.
        }
      }
    } finally {
      inner.close();
    }
  }

  @Override
  public Socket socket() {
    Socket current = adaptor;
    if (current == null) {
      synchronized (owner) {
        current = adaptor;
        if (current == null) {
          current = new SocketAdaptor(this, inner.socket());
          adaptor = current;
        }
      }
    }
    return current;
  }

  private static ByteBuffer writable(ByteBuffer target) {
    if (target.isReadOnly()) {
      throw new IllegalArgumentException("Read-only buffer");
    }
    return target;
  }

  private void requireOpen() throws ClosedChannelException {
    if (!isOpen()) {
      throw new ClosedChannelException();
    }
  }

  private void requireBlocking() {
    if (!isBlocking()) {
      throw new IllegalBlockingModeException();
    }
  }

  private final class Owner implements StreamOwner, InnerKeys.WatchSource {
    @Override
    public boolean isBlocking() {
      return RingwaySocketChannel.this.isBlocking();
    }

    @Override
    public void beginBlocking() {
      begin();
    }

    @Override
    public void endBlocking() throws AsynchronousCloseException {
      end(true);
    }

    @Override
    public void recheckInSelectors() {
      innerKeys.recheck();
    }

    @Override
    public @Nullable Watch watch(Doorbells doorbells, Runnable onReady) {
      Stream current = stream;
      return current == null ? null : current.watch(doorbells, onReady);
    }

    @Override
    public void onDeregistered() {
      Stream current = stream;
      if (current != null) {
        current.onDeregistered();
      }
    }
  }
}
