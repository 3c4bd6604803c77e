package io.ringway.benchmarks.workload.socket;

import io.ringway.benchmarks.workload.Background;
import io.ringway.benchmarks.workload.Gate;
import io.ringway.benchmarks.workload.Protocol;
import io.ringway.benchmarks.workload.Waiting;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.util.Iterator;
import java.util.concurrent.ThreadFactory;

/** Serves TCP or Unix-domain connections: all from one selector, or each from its own thread. */
final class StreamServer implements Server {
  private static final int BACKLOG = 4096;
  private static final int BUFFER_BYTES = 64 << 10;

  private final Endpoint requested;
  private final Waiting waiting;
  private final Gate gate;
  private final ThreadFactory threads;
  private final ServerSocketChannel listener;
  private final Selector selector;

  StreamServer(Endpoint requested, Waiting waiting, Gate gate, ThreadFactory threads)
      throws IOException {
    this.requested = requested;
    this.waiting = waiting;
    this.gate = gate;
    this.threads = threads;
    listener =
        requested.protocol() == Protocol.UNIX
            ? ServerSocketChannel.open(StandardProtocolFamily.UNIX)
            : ServerSocketChannel.open();
    listener.bind(requested.address(), BACKLOG);
    selector = Selector.open();
  }

  @Override
  public Endpoint endpoint() throws IOException {
    return new Endpoint(requested.protocol(), listener.getLocalAddress());
  }

  @Override
  public void serve() throws IOException {
    if (waiting == Waiting.SELECTOR) {
      serveFromSelector();
    } else {
      serveFromThreads();
    }
  }

  @Override
  public void close() throws IOException {
    selector.close();
    listener.close();
    if (requested.address() instanceof UnixDomainSocketAddress unix) {
      Files.deleteIfExists(unix.getPath());
    }
  }

  private void serveFromThreads() throws IOException {
    while (true) {
      SocketChannel channel = requested.withoutDelay(listener.accept());
      channel.configureBlocking(waiting == Waiting.BLOCKING);
      Connection connection = new Connection(channel, ByteBuffer.allocateDirect(BUFFER_BYTES));
      Background.start(
          threads,
          "connection",
          () -> {
            int read;
            while ((read = connection.serveOnce()) >= 0) {
              if (read == 0) {
                gate.idle();
              }
            }
          });
    }
  }

  private void serveFromSelector() throws IOException {
    ByteBuffer buffer = ByteBuffer.allocateDirect(BUFFER_BYTES);
    listener.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
    while (true) {
      selectOnce(buffer);
    }
  }

  private void selectOnce(ByteBuffer buffer) throws IOException {
    selector.select();
    for (Iterator<SelectionKey> keys = selector.selectedKeys().iterator(); keys.hasNext(); ) {
      SelectionKey key = keys.next();
      keys.remove();
      if (key.attachment() instanceof Connection connection) {
        connection.serveOnce();
      } else {
        accept(buffer);
      }
    }
  }

  private void accept(ByteBuffer buffer) throws IOException {
    SocketChannel channel = listener.accept();
    if (channel != null) {
      requested
          .withoutDelay(channel)
          .configureBlocking(false)
          .register(selector, SelectionKey.OP_READ, new Connection(channel, buffer));
    }
  }

  private static final class Connection {
    private final SocketChannel channel;
    private final ByteBuffer buffer;
    private long unanswered;

    Connection(SocketChannel channel, ByteBuffer buffer) {
      this.channel = channel;
      this.buffer = buffer;
    }

    /** Reads once and answers if asked to. Returns the bytes read, or -1 having closed. */
    int serveOnce() throws IOException {
      int read;
      try {
        read = channel.read(buffer.clear());
        if (read > 0) {
          unanswered += read;
          answer(buffer.get(read - 1));
        }
      } catch (IOException e) {
        System.err.println("A client was lost: " + e.getMessage());
        read = -1;
      }
      if (read < 0) {
        channel.close();
      }
      return read;
    }

    private void answer(byte request) throws IOException {
      if (request == Messages.ECHO) {
        while (unanswered > 0) {
          int piece = (int) Math.min(unanswered, buffer.capacity());
          write(buffer.clear().limit(piece));
          unanswered -= piece;
        }
      } else if (request == Messages.COUNT) {
        write(buffer.clear().putLong(unanswered - 1).flip());
        unanswered = 0;
      }
    }

    /** The client is reading its answer, so a full socket does not stay full. */
    private void write(ByteBuffer bytes) throws IOException {
      while (bytes.hasRemaining()) {
        if (channel.write(bytes) == 0) {
          Thread.onSpinWait();
        }
      }
    }
  }
}
