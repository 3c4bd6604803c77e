package io.ringway.internal.device.shm.meeting;

import io.ringway.internal.jdk.JdkInternals;
import io.ringway.internal.service.ServiceLoop;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.spi.SelectorProvider;
import java.util.function.LongConsumer;

/**
 * One datagram from a server to its client's address. Two networks with one subnet can give two
 * connections the same fingerprint, since Linux derives a timestamp's offset from addresses and
 * ports alone. But only the client in the server's own network hears this. Used by the service
 * thread.
 */
final class Probe {
  private static final SelectorProvider KERNEL = JdkInternals.newDefaultProvider();

  private final ServiceLoop loop;
  private final DatagramChannel channel;
  private final int fd;

  /** Listens at the client's address, and passes on each nonce that comes. */
  Probe(ServiceLoop loop, InetAddress client, LongConsumer heard) throws IOException {
    this.loop = loop;
    channel = openAt(client);
    fd = JdkInternals.descriptorOf(channel);
    try {
      loop.watch(fd, () -> receive(heard));
    } catch (IOException e) {
      channel.close();
      throw e;
    }
  }

  static void send(InetAddress server, InetSocketAddress client, long nonce) throws IOException {
    try (DatagramChannel sender = openAt(server)) {
      sender.send(ByteBuffer.allocate(Long.BYTES).putLong(0, nonce), client);
    }
  }

  private static DatagramChannel openAt(InetAddress address) throws IOException {
    DatagramChannel opened = KERNEL.openDatagramChannel();
    try {
      opened.bind(new InetSocketAddress(address, 0)).configureBlocking(false);
      return opened;
    } catch (IOException e) {
      opened.close();
      throw e;
    }
  }

  int port() throws IOException {
    return ((InetSocketAddress) channel.getLocalAddress()).getPort();
  }

  private void receive(LongConsumer heard) {
    ByteBuffer nonce = ByteBuffer.allocate(Long.BYTES);
    try {
      if (channel.receive(nonce) != null && !nonce.hasRemaining()) {
        heard.accept(nonce.getLong(0));
      }
    } catch (IOException e) {
      close(); // The server will take the silence for a no.
    }
  }

  void close() {
    try {
      if (channel.isOpen()) {
        loop.unwatch(fd);
        channel.close();
      }
    } catch (IOException ignored) {
      // Linux frees the descriptor whatever close returns.
    }
  }
}
