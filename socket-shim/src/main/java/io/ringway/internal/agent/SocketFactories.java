package io.ringway.internal.agent;

import io.ringway.RingwaySelectorProvider;
import io.ringway.internal.boot.Boot;
import io.ringway.internal.boot.StandAside;
import io.ringway.internal.jdk.JdkInternals;
import io.ringway.internal.socket.ClientSocketImpl;
import io.ringway.internal.socket.ListenerSocketImpl;
import io.ringway.internal.socket.ProxyRouter;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketImpl;
import java.net.SocketImplFactory;

/**
 * Puts {@link Socket} and {@link ServerSocket} on Ringway's channels. A factory cannot be removed,
 * so if Ringway has to stand aside later, these make the JDK's own sockets.
 */
final class SocketFactories {
  private final RingwaySelectorProvider provider = new RingwaySelectorProvider();
  private final ProxyRouter router = ProxyRouter.find();
  private final Constructor<?> jdkSocket = JdkInternals.plainSocketConstructor();

  private SocketFactories() throws IOException {}

  @SuppressWarnings("deprecation") // Nothing else reaches a program's `new Socket()`.
  static void install() {
    try {
      SocketFactories factories = new SocketFactories();
      // Clients first: our listeners can accept only into our sockets.
      Socket.setSocketImplFactory(factories.new Clients());
      ServerSocket.setSocketFactory(factories.new Listeners());
    } catch (IOException e) {
      StandAside.say("ringway.sockets cannot take effect: " + e.getMessage());
    }
  }

  private SocketImpl newJdkSocket(boolean listener, boolean routed) {
    try {
      SocketImpl plain = (SocketImpl) jdkSocket.newInstance(listener);
      return routed ? router.around(plain) : plain;
    } catch (ReflectiveOperationException | IOException e) {
      throw new IllegalStateException("Cannot make the JDK's own socket", e);
    }
  }

  private final class Clients implements SocketImplFactory {
    @Override
    public SocketImpl createSocketImpl() {
      SocketImpl handedOver = ProxyRouter.handedOver();
      if (handedOver != null) {
        return handedOver;
      }
      boolean routed = !ProxyRouter.callerWantsNoProxy();
      return Boot.transport() == null
          ? newJdkSocket(false, routed)
          : new ClientSocketImpl(provider, routed ? router : null);
    }
  }

  private final class Listeners implements SocketImplFactory {
    @Override
    public SocketImpl createSocketImpl() {
      return Boot.transport() == null
          ? newJdkSocket(true, false)
          : new ListenerSocketImpl(provider);
    }
  }
}
