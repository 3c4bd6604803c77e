package io.ringway.internal.channel;

import io.ringway.internal.tcp.ConnectTimer;
import java.io.IOException;
import java.net.SocketAddress;
import java.net.SocketOption;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SocketChannel;
import java.nio.channels.spi.SelectorProvider;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a socket channel leaves to the JDK's on every path: connecting, options and state. */
public abstract class ForwardingSocketChannel extends SocketChannel {
  /** Its monitor guards the options, one of which the stream changes for a moment. */
  final SocketChannel inner;

  final ConnectTimer connectTimer = new ConnectTimer();

  ForwardingSocketChannel(SelectorProvider provider, SocketChannel inner) {
    super(provider);
    this.inner = inner;
  }

  @Override
  public final SocketChannel bind(@Nullable SocketAddress local) throws IOException {
    inner.bind(local);
    return this;
  }

  @Override
  public final boolean connect(SocketAddress remote) throws IOException {
    try {
      connectTimer.begin();
      boolean connected = inner.connect(remote);
      connectTimer.end();
      return noteIf(connected);
    } finally {
      closeIfInnerClosed();
    }
  }

  final void connect(SocketAddress remote, int timeoutMillis) throws IOException {
    try {
      connectTimer.begin();
      inner.socket().connect(remote, timeoutMillis);
      connectTimer.end();
      onConnected();
    } finally {
      closeIfInnerClosed();
    }
  }

  @Override
  public final boolean finishConnect() throws IOException {
    try {
      return noteIf(inner.finishConnect());
    } finally {
      closeIfInnerClosed();
    }
  }

  private boolean noteIf(boolean connected) throws IOException {
    if (connected) {
      onConnected();
    }
    return connected;
  }

  @Override
  public final <T> SocketChannel setOption(SocketOption<T> name, T value) throws IOException {
    synchronized (inner) {
      inner.setOption(name, value);
    }
    onOptionSet(name);
    return this;
  }

  @Override
  public final <T> T getOption(SocketOption<T> name) throws IOException {
    synchronized (inner) {
      return inner.getOption(name);
    }
  }

  @Override
  public final Set<SocketOption<?>> supportedOptions() {
    return inner.supportedOptions();
  }

  @Override
  public final boolean isConnected() {
    return inner.isConnected();
  }

  @Override
  public final boolean isConnectionPending() {
    return inner.isConnectionPending();
  }

  @Override
  public final @Nullable SocketAddress getLocalAddress() throws IOException {
    return inner.getLocalAddress();
  }

  @Override
  public final @Nullable SocketAddress getRemoteAddress() throws IOException {
    return inner.getRemoteAddress();
  }

  @Override
  public final String toString() {
    return inner.toString();
  }

  abstract void onConnected() throws IOException;

  abstract void onOptionSet(SocketOption<?> option);

  final ClosedChannelException afterClose(ClosedChannelException cause) throws IOException {
    closeIfInnerClosed();
    return cause;
  }

  /** An interrupt or a failed connect closes the JDK's channel, and this one must follow. */
  final void closeIfInnerClosed() throws IOException {
    if (!inner.isOpen()) {
      close();
    }
  }
}
