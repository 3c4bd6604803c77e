package io.ringway.conformance.offswitch;

import io.ringway.conformance.kinds.Endpoint;
import java.io.IOException;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;

/** A non-blocking channel that reads and writes only when a selector says so. */
final class SelectorEnd implements Endpoint {
  private final SocketChannel channel;
  private final Selector readable = Selector.open();
  private final Selector writable = Selector.open();

  SelectorEnd(SocketChannel channel) throws IOException {
    this.channel = channel;
    channel.configureBlocking(false).register(readable, SelectionKey.OP_READ);
    channel.register(writable, SelectionKey.OP_WRITE);
  }

  @Override
  public SocketAddress local() throws IOException {
    return channel.getLocalAddress();
  }

  @Override
  public SocketAddress remote() throws IOException {
    return channel.getRemoteAddress();
  }

  @Override
  public void write(byte[] bytes) throws IOException {
    for (ByteBuffer rest = ByteBuffer.wrap(bytes); rest.hasRemaining(); ) {
      if (writable.select(key -> {}) > 0) {
        channel.write(rest);
      }
    }
  }

  @Override
  public int read(ByteBuffer into) throws IOException {
    int read = 0;
    while (read == 0) {
      read = readable.select(key -> {}) > 0 ? channel.read(into) : 0;
    }
    return read;
  }

  @Override
  public void shutdownOutput() throws IOException {
    channel.shutdownOutput();
  }

  @Override
  public void close() throws IOException {
    try (readable;
        writable) {
      channel.close();
    }
  }
}
