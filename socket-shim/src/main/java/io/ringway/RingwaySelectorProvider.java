package io.ringway;

import io.ringway.internal.boot.Boot;
import io.ringway.internal.boot.Transport;
import io.ringway.internal.channel.RingwayDatagramChannel;
import io.ringway.internal.channel.RingwayPipe;
import io.ringway.internal.channel.RingwayServerSocketChannel;
import io.ringway.internal.channel.RingwaySocketChannel;
import io.ringway.internal.jdk.JdkInternals;
import io.ringway.internal.preload.Preloader;
import io.ringway.internal.selector.RingwaySelector;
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
 * <p>Where Ringway cannot run, this hands out the JDK's own channels and selectors.
 *
 * <p>An invalid {@code ringway.*} setting is thrown when the first socket or selector is opened.
 */
public final class RingwaySelectorProvider extends SelectorProvider {
  private final Object inheritedLock = new Object();
  private @Nullable Channel inherited;

  /** Null if it was out of reach, in which case each use tries again and throws the cause. */
  private final @Nullable SelectorProvider jdk;

  /** Throws nothing, because a failure here would break NIO for the life of the JVM. */
  public RingwaySelectorProvider() {
    Preloader.begin();
    // Now, since a security manager that comes later may forbid it.
    jdk = findJdkProvider();
  }

  private static @Nullable SelectorProvider findJdkProvider() {
    try {
      return JdkInternals.newDefaultProvider();
    } catch (IllegalStateException outOfReach) {
      return null;
    }
  }

  private SelectorProvider jdk() {
    return jdk != null ? jdk : JdkInternals.newDefaultProvider();
  }

  // Each method gets the transport first, so that an invalid setting leaks no descriptor.

  @Override
  public AbstractSelector openSelector() throws IOException {
    Transport transport = Boot.transport();
    AbstractSelector inner = jdk().openSelector();
    return transport == null ? inner : new RingwaySelector(this, inner, transport);
  }

  @Override
  public SocketChannel openSocketChannel() throws IOException {
    return wrap(Boot.transport(), jdk().openSocketChannel());
  }

  @Override
  public SocketChannel openSocketChannel(ProtocolFamily family) throws IOException {
    return wrap(Boot.transport(), jdk().openSocketChannel(family));
  }

  @Override
  public ServerSocketChannel openServerSocketChannel() throws IOException {
    return wrap(Boot.transport(), jdk().openServerSocketChannel());
  }

  @Override
  public ServerSocketChannel openServerSocketChannel(ProtocolFamily family) throws IOException {
    return wrap(Boot.transport(), jdk().openServerSocketChannel(family));
  }

  @Override
  public DatagramChannel openDatagramChannel() throws IOException {
    return wrap(Boot.transport(), jdk().openDatagramChannel());
  }

  @Override
  public DatagramChannel openDatagramChannel(ProtocolFamily family) throws IOException {
    return wrap(Boot.transport(), jdk().openDatagramChannel(family));
  }

  @Override
  public Pipe openPipe() throws IOException {
    return Boot.transport() == null ? jdk().openPipe() : new RingwayPipe(this, jdk().openPipe());
  }

  private SocketChannel wrap(@Nullable Transport transport, SocketChannel inner) {
    return transport == null ? inner : RingwaySocketChannel.opened(this, inner, transport);
  }

  private ServerSocketChannel wrap(@Nullable Transport transport, ServerSocketChannel inner) {
    return transport == null ? inner : new RingwayServerSocketChannel(this, inner, transport);
  }

  private DatagramChannel wrap(@Nullable Transport transport, DatagramChannel inner) {
    return transport == null ? inner : new RingwayDatagramChannel(this, inner, transport);
  }

  @Override
  public @Nullable Channel inheritedChannel() throws IOException {
    // Asked each time, for the JDK's check of the caller's permission.
    Channel inner = jdk().inheritedChannel();
    Transport transport = inner == null ? null : Boot.transport();
    if (inner == null || transport == null) {
      return inner;
    }
    synchronized (inheritedLock) {
      if (inherited == null) {
        inherited = wrapInherited(transport, inner);
      }
      return inherited;
    }
  }

  private Channel wrapInherited(Transport transport, Channel inner) throws IOException {
    if (inner instanceof SocketChannel connection) {
      return RingwaySocketChannel.accepted(this, connection, transport);
    }
    if (inner instanceof ServerSocketChannel listener) {
      var channel = new RingwayServerSocketChannel(this, listener, transport);
      channel.publishIfListening();
      return channel;
    }
    if (inner instanceof DatagramChannel datagrams) {
      var channel = new RingwayDatagramChannel(this, datagrams, transport);
      channel.publishAddresses();
      return channel;
    }
    return inner;
  }
}
