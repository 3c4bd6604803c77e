package io.ringway;

import io.ringway.internal.stats.Protocol;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.SocketSlot;
import io.ringway.internal.stats.SocketState;
import io.ringway.internal.stats.Stats;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import org.jspecify.annotations.Nullable;

/** The stats of a listener, which appear once it has an Internet address. */
final class KernelSlot {
  private final Stats stats;
  private @Nullable SocketSlot slot;
  private boolean released;

  KernelSlot(Stats stats) {
    this.stats = stats;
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
      slot = stats.openSocket(Protocol.TCP, SocketState.LISTENING, local, null, Reason.NONE);
    }
  }

  synchronized void release() {
    released = true;
    if (slot != null) {
      slot.close();
      slot = null;
    }
  }
}
