package io.ringway.internal.channel;

import io.ringway.internal.boot.Transport;
import io.ringway.internal.stats.Protocol;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.SocketState;
import io.ringway.internal.stats.writer.SocketSlot;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import org.jspecify.annotations.Nullable;

/** What the runtime knows of a listener, from the time that it has an Internet address. */
final class ListenerRecord {
  private final Transport transport;
  private @Nullable SocketSlot slot;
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
    if (slot == null && !released) {
      slot =
          transport
              .stats()
              .openSocket(Protocol.TCP, SocketState.LISTENING, local, null, Reason.NONE);
      onClose = transport.streams().onListening(local);
    }
  }

  synchronized void release() {
    released = true;
    if (slot != null) {
      slot.close();
      slot = null;
    }
    if (onClose != null) {
      onClose.run();
      onClose = null;
    }
  }
}
