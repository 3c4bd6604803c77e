package io.ringway.benchmarks.workload.socket;

import io.ringway.benchmarks.workload.Gate;
import io.ringway.benchmarks.workload.Waiting;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** Moves whole messages over any number of channels, waiting in one of the three ways. */
final class Waiter implements Closeable {
  private final Waiting waiting;
  private final Gate gate;
  private final @Nullable Selector selector;

  Waiter(Waiting waiting, Gate gate) throws IOException {
    this.waiting = waiting;
    this.gate = gate;
    selector = waiting == Waiting.SELECTOR ? Selector.open() : null;
  }

  ByteChannel add(SelectableChannel channel) throws IOException {
    channel.configureBlocking(waiting == Waiting.BLOCKING);
    if (selector != null) {
      channel.register(selector, SelectionKey.OP_READ);
    }
    return (ByteChannel) channel;
  }

  void send(ByteChannel channel, ByteBuffer message) throws IOException {
    message.clear();
    while (message.hasRemaining()) {
      if (channel.write(message) == 0) {
        awaitSpace((SelectableChannel) channel);
      }
    }
  }

  void receive(ByteChannel channel, ByteBuffer message) throws IOException {
    message.clear();
    while (message.hasRemaining()) {
      if (selector != null) {
        select(selector);
      }
      int read = channel.read(message);
      if (read < 0) {
        throw new EOFException("the server closed the connection");
      } else if (read == 0) {
        Thread.onSpinWait();
      }
    }
  }

  void awaitInput() throws IOException {
    if (selector != null) {
      select(selector);
    } else {
      gate.idle();
    }
  }

  @Override
  public void close() throws IOException {
    if (selector != null) {
      selector.close();
    }
  }

  private void awaitSpace(SelectableChannel channel) throws IOException {
    if (selector == null) {
      Thread.onSpinWait();
      return;
    }
    SelectionKey key = channel.keyFor(selector).interestOps(SelectionKey.OP_WRITE);
    select(selector);
    key.interestOps(SelectionKey.OP_READ);
  }

  /** Walks the selected keys as an ordinary program would, although only one can be there. */
  private static void select(Selector selector) throws IOException {
    selector.select();
    for (Iterator<SelectionKey> keys = selector.selectedKeys().iterator(); keys.hasNext(); ) {
      keys.next();
      keys.remove();
    }
  }
}
