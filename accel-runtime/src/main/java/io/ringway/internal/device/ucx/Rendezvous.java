package io.ringway.internal.device.ucx;

import io.ringway.internal.jdk.JdkInternals;
import io.ringway.internal.service.ServiceLoop;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.spi.SelectorProvider;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/**
 * The UDP ports on which handshakes meet. Each has the address and number of its connection's TCP
 * port, and is held only while a handshake needs it.
 */
final class Rendezvous {
  private static final int MAX_DATAGRAM_BYTES = 65_535;
  private static final int DATAGRAMS_PER_TURN = 64;

  private record Port(DatagramChannel channel, int fd, Map<SocketAddress, Handshake> byRemote) {}

  private final ServiceLoop loop;
  private final SelectorProvider jdk = JdkInternals.newDefaultProvider();
  private final Map<InetSocketAddress, Port> ports = new HashMap<>();
  private final ByteBuffer received = ByteBuffer.allocate(MAX_DATAGRAM_BYTES);

  Rendezvous(ServiceLoop loop) {
    this.loop = loop;
  }

  /** Sends a datagram, and from then on gives the handshake those that its peer sends. */
  void send(Handshake handshake, ByteBuffer datagram) throws IOException {
    Port port = ports.get(handshake.local());
    if (port == null) {
      port = open(handshake.local());
      ports.put(handshake.local(), port);
    }
    port.byRemote.put(handshake.remote(), handshake);
    port.channel.send(datagram, handshake.remote());
  }

  void leave(Handshake handshake) {
    Port port = ports.get(handshake.local());
    if (port != null
        && port.byRemote.remove(handshake.remote(), handshake)
        && port.byRemote.isEmpty()) {
      ports.remove(handshake.local());
      loop.unwatch(port.fd);
      try {
        port.channel.close();
      } catch (IOException ignored) {
        // Linux frees the descriptor whatever close returns.
      }
    }
  }

  private Port open(InetSocketAddress local) throws IOException {
    DatagramChannel channel = jdk.openDatagramChannel();
    try {
      channel.bind(local).configureBlocking(false);
      Port port = new Port(channel, JdkInternals.descriptorOf(channel), new HashMap<>());
      loop.watch(port.fd, () -> receive(port));
      return port;
    } catch (IOException e) {
      channel.close();
      throw e;
    }
  }

  private void receive(Port port) {
    try {
      for (int i = 0; i < DATAGRAMS_PER_TURN && port.channel.isOpen(); i++) {
        SocketAddress sender = port.channel.receive(received.clear());
        if (sender == null) {
          return;
        }
        Handshake handshake = port.byRemote.get(sender);
        if (handshake != null) {
          handshake.onDatagram(Arrays.copyOf(received.array(), received.position()));
        }
      }
    } catch (IOException ignored) {
      // As good as a lost datagram: its sender repeats it.
    }
  }
}
