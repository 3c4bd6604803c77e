package io.ringway.internal.socket;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.net.SocketImpl;
import java.net.SocketOption;
import java.net.StandardSocketOptions;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.NetworkChannel;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * What the agent's {@code Socket} and {@code ServerSocket} share: options, and the exceptions of
 * {@code java.net}. Both classes check state and arguments before they call an implementation.
 */
abstract class ChannelSocketImpl extends SocketImpl {
  private static final Map<Integer, SocketOption<?>> NUMBERED_OPTIONS =
      Map.of(
          TCP_NODELAY, StandardSocketOptions.TCP_NODELAY,
          SO_REUSEADDR, StandardSocketOptions.SO_REUSEADDR,
          SO_REUSEPORT, StandardSocketOptions.SO_REUSEPORT,
          SO_KEEPALIVE, StandardSocketOptions.SO_KEEPALIVE,
          SO_LINGER, StandardSocketOptions.SO_LINGER,
          SO_SNDBUF, StandardSocketOptions.SO_SNDBUF,
          SO_RCVBUF, StandardSocketOptions.SO_RCVBUF,
          IP_TOS, StandardSocketOptions.IP_TOS);

  private volatile int timeoutMillis;

  abstract NetworkChannel channel() throws SocketException;

  final int timeoutMillis() {
    return timeoutMillis;
  }

  @Override
  public void setOption(int id, Object value) throws SocketException {
    try {
      if (id == SO_TIMEOUT) {
        timeoutMillis = (Integer) value;
      } else if (id == SO_LINGER && value instanceof Boolean) {
        setOption(StandardSocketOptions.SO_LINGER, -1);
      } else {
        setNumbered(numbered(id), value);
      }
    } catch (IOException e) {
      throw asSocketException(e);
    }
  }

  private <T> void setNumbered(SocketOption<T> option, Object value) throws IOException {
    setOption(option, option.type().cast(value));
  }

  @Override
  public Object getOption(int id) throws SocketException {
    try {
      return switch (id) {
        case SO_TIMEOUT -> timeoutMillis;
        case SO_BINDADDR -> localAddress().getAddress();
        default -> getOption(numbered(id));
      };
    } catch (IOException e) {
      throw asSocketException(e);
    }
  }

  private static SocketOption<?> numbered(int id) throws SocketException {
    SocketOption<?> option = NUMBERED_OPTIONS.get(id);
    if (option == null) {
      throw new SocketException("Unknown option " + id);
    }
    return option;
  }

  @Override
  protected <T> void setOption(SocketOption<T> option, T value) throws IOException {
    try {
      channel().setOption(option, value);
    } catch (IOException e) {
      throw asSocketException(e);
    }
  }

  @Override
  protected <T> T getOption(SocketOption<T> option) throws IOException {
    try {
      return channel().getOption(option);
    } catch (IOException e) {
      throw asSocketException(e);
    }
  }

  /** A copy that the caller may change. */
  final Set<SocketOption<?>> channelOptions() {
    try {
      return new HashSet<>(channel().supportedOptions());
    } catch (SocketException notCreated) {
      return new HashSet<>();
    }
  }

  final InetSocketAddress localAddress() throws IOException {
    return channel().getLocalAddress() instanceof InetSocketAddress bound
        ? bound
        : new InetSocketAddress(0);
  }

  @Override
  protected final void connect(String host, int port) throws IOException {
    connect(new InetSocketAddress(host, port), 0);
  }

  @Override
  protected final void connect(InetAddress address, int port) throws IOException {
    connect(new InetSocketAddress(address, port), 0);
  }

  /** For an IPv6 address where only IPv4 is on. A channel's exception for that is unchecked. */
  static SocketException familyUnavailable() {
    return new SocketException("Protocol family unavailable");
  }

  /** Programs catch {@link SocketException} and match its text, where a channel throws less. */
  static SocketException asSocketException(IOException e) {
    if (e instanceof SocketException already) {
      return already;
    }
    var translated =
        new SocketException(e instanceof ClosedChannelException ? "Socket closed" : e.getMessage());
    translated.setStackTrace(e.getStackTrace());
    return translated;
  }
}
