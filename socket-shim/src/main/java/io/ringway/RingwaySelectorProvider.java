package io.ringway;

import io.ringway.internal.boot.Boot;
import io.ringway.internal.os.JdkInternals;
import io.ringway.internal.transport.Transport;
import java.io.IOException;
import java.net.ProtocolFamily;
import java.nio.channels.Channel;
import java.nio.channels.DatagramChannel;
import java.nio.channels.Pipe;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.channels.spi.AbstractSelector;
import java.nio.channels.spi.SelectorProvider;
import org.jspecify.annotations.Nullable;

/**
 * Ringway's entry point. Start the JVM with {@code -javaagent:ringway.jar}, or put the jar on the
 * class path and name this class in {@code -Djava.nio.channels.spi.SelectorProvider}.
 *
 * <p>An invalid {@code ringway.*} setting is thrown when the first socket or selector is opened.
 */
public final class RingwaySelectorProvider extends SelectorProvider {
  private final Object inheritedLock = new Object();
  private @Nullable Channel inherited;

  /** Does nothing that can fail, because a failure here would break NIO for the life of the JVM. */
  public RingwaySelectorProvider() {
    Preloader.begin();
  }

  // Each method gets the transport first, so that an invalid setting leaks no descriptor.

  @Override
  public AbstractSelector openSelector() throws IOException {
    Transport transport = Boot.transport();
    return new RingwaySelector(this, Jdk.PROVIDER.openSelector(), transport);
  }

  @Override
  public SocketChannel openSocketChannel() throws IOException {
    Transport transport = Boot.transport();
    return RingwaySocketChannel.opened(this, Jdk.PROVIDER.openSocketChannel(), transport);
  }

  @Override
  public SocketChannel openSocketChannel(ProtocolFamily family) throws IOException {
    Transport transport = Boot.transport();
    return RingwaySocketChannel.opened(this, Jdk.PROVIDER.openSocketChannel(family), transport);
  }

  @Override
  public ServerSocketChannel openServerSocketChannel() throws IOException {
    Transport transport = Boot.transport();
    return new RingwayServerSocketChannel(this, Jdk.PROVIDER.openServerSocketChannel(), transport);
  }

  @Override
  public ServerSocketChannel openServerSocketChannel(ProtocolFamily family) throws IOException {
    Transport transport = Boot.transport();
    return new RingwayServerSocketChannel(
        this, Jdk.PROVIDER.openServerSocketChannel(family), transport);
  }

  @Override
  public DatagramChannel openDatagramChannel() throws IOException {
    Transport transport = Boot.transport();
    return new RingwayDatagramChannel(this, Jdk.PROVIDER.openDatagramChannel(), transport);
  }

  @Override
  public DatagramChannel openDatagramChannel(ProtocolFamily family) throws IOException {
    Transport transport = Boot.transport();
    return new RingwayDatagramChannel(this, Jdk.PROVIDER.openDatagramChannel(family), transport);
  }

  @Override
  public Pipe openPipe() throws IOException {
    return new RingwayPipe(this, Jdk.PROVIDER.openPipe());
  }

  @Override
  public @Nullable Channel inheritedChannel() throws IOException {
    synchronized (inheritedLock) {
      if (inherited == null) {
        inherited = wrapInherited(Jdk.PROVIDER.inheritedChannel());
      }
      return inherited;
    }
  }

  private @Nullable Channel wrapInherited(@Nullable Channel inner) throws IOException {
    if (inner instanceof SocketChannel connection) {
      return RingwaySocketChannel.accepted(this, connection, Boot.transport());
    }
    if (inner instanceof ServerSocketChannel listener) {
      var channel = new RingwayServerSocketChannel(this, listener, Boot.transport());
      channel.publishIfListening();
      return channel;
    }
    if (inner instanceof DatagramChannel datagrams) {
      var channel = new RingwayDatagramChannel(this, datagrams, Boot.transport());
      channel.publishAddresses();
      return channel;
    }
    return inner;
  }

  /** The JDK's own provider, made on first use. */
  private static final class Jdk {
    static final SelectorProvider PROVIDER = JdkInternals.newDefaultProvider();
  }
}
