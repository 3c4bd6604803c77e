package io.ringway.internal.channel;

import io.ringway.internal.boot.Transport;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import org.jspecify.annotations.Nullable;

/** What the runtime knows of a listener, from the time that it has an Internet address. */
final class ListenerRecord {
  private final Transport transport;
  private @Nullable Runnable onClose;
  private boolean released;

  ListenerRecord(Transport transport) {
    this.transport = transport;
  }

  void showListener(ServerSocketChannel channel) {
    try {
      if (channel.getLocalAddress() instanceof InetSocketAddress local) {
        show(local);
      }
    } catch (IOException ignored) {
      // Closed meanwhile, so there is nothing to show.
    }
  }

  private synchronized void show(InetSocketAddress local) {
    if (onClose == null && !released) {
      onClose = transport.streams().onListening(local);
    }
  }

  synchronized void release() {
    released = true;
    if (onClose != null) {
      onClose.run();
      onClose = null;
    }
  }
}
