package io.ringway.internal.udp;

import io.ringway.internal.spi.DatagramPort;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.writer.SocketSlot;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousCloseException;
import java.nio.channels.DatagramChannel;
import org.jspecify.annotations.Nullable;

/** The sending half of a datagram socket: each device may take a datagram, then the kernel. */
final class DatagramSender {
  private static final long FULL_KERNEL_NAP_NANOS = 100_000;

  final ChoreQueue lock = new ChoreQueue();

  private final Datagrams socket;
  private final DatagramChannel kernel;

  DatagramSender(Datagrams socket, DatagramChannel kernel) {
    this.socket = socket;
    this.kernel = kernel;
  }

  /** A null target is the connected peer. */
  int send(ByteBuffer datagram, @Nullable InetSocketAddress target) throws IOException {
    lock.lock();
    try {
      socket.requireOpen();
      int length = datagram.remaining();
      InetSocketAddress peer = socket.binding().remote();
      if (socket.isBlocking()) {
        socket.interrupts().beforeBlockingIo();
      }
      // The JDK sends no empty datagram on a connection, and refuses any other target.
      InetSocketAddress allowed =
          peer == null
              ? target
              : length > 0 && (target == null || target.equals(peer)) ? peer : null;
      if (allowed != null && !DatagramPermissions.areChecked()) {
        for (DatagramPort port : socket.ports()) {
          if (port.send(datagram, allowed)) {
            count(Counter.TX_ACCELERATED_PACKETS, Counter.TX_ACCELERATED_BYTES, length);
            return length;
          }
        }
      }
      return sendByKernel(datagram, target);
    } finally {
      lock.unlock();
    }
  }

  private int sendByKernel(ByteBuffer datagram, @Nullable InetSocketAddress target)
      throws IOException {
    while (true) {
      int sent = offerToKernel(datagram, target);
      if (!datagram.hasRemaining()) {
        count(Counter.TX_KERNEL_PACKETS, Counter.TX_KERNEL_BYTES, sent);
        return sent;
      }
      if (!socket.isBlocking()) {
        socket.counters().add(Counter.TX_WOULD_BLOCK, 1);
        return sent;
      }
      // The JDK's channel is non-blocking for the receiver's sake, and its buffer is seldom full.
      socket.interrupts().nap(FULL_KERNEL_NAP_NANOS);
      socket.interrupts().whileWaiting();
      if (socket.isClosed()) {
        throw new AsynchronousCloseException();
      }
    }
  }

  private int offerToKernel(ByteBuffer datagram, @Nullable InetSocketAddress target)
      throws IOException {
    boolean guarded = socket.interrupts().enter();
    try {
      return target == null ? kernel.write(datagram) : kernel.send(datagram, target);
    } finally {
      socket.interrupts().leave(guarded);
    }
  }

  private void count(Counter packets, Counter bytes, int length) {
    SocketSlot counters = socket.counters();
    counters.add(packets, 1);
    counters.add(bytes, length);
    counters.recordSent(length);
  }
}
