package io.ringway.conformance.operations;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Prints its port, then checks what a {@link Source} sends. It answers each line with its count.
 */
final class Sink {
  private final ByteBuffer buffer = ByteBuffer.allocateDirect(1 << 16);
  private final AtomicLong received = new AtomicLong();
  private volatile boolean paused;

  public static void main(String[] arguments) throws IOException {
    Sink sink = new Sink();
    ServerSocketChannel listener = ServerSocketChannel.open();
    listener.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 128);
    Thread reader = new Thread(() -> sink.serve(listener));
    reader.setDaemon(true);
    reader.start();
    System.out.println(listener.socket().getLocalPort());
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = input.readLine(); line != null; line = input.readLine()) {
      sink.paused = line.equals("pause");
      System.out.println(sink.received);
    }
  }

  private void serve(ServerSocketChannel listener) {
    try (Selector selector = Selector.open()) {
      listener.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
      while (true) {
        selector.select();
        while (paused) {
          Thread.sleep(1);
        }
        for (SelectionKey key : selector.selectedKeys()) {
          if (key.channel() instanceof SocketChannel) {
            read(key);
          } else {
            listener.accept().configureBlocking(false).register(selector, SelectionKey.OP_READ, 0L);
          }
        }
        selector.selectedKeys().clear();
      }
    } catch (IOException | InterruptedException e) {
      e.printStackTrace();
      System.exit(1);
    }
  }

  private void read(SelectionKey key) throws IOException {
    int count = ((SocketChannel) key.channel()).read(buffer.clear());
    if (count < 0) {
      key.channel().close();
      return;
    }
    long offset = (Long) key.attachment();
    for (int i = 0; i < count; i++) {
      if (buffer.get(i) != Source.byteAt(offset + i)) {
        throw new IOException("wrong byte at offset " + (offset + i));
      }
    }
    key.attach(offset + count);
    received.addAndGet(count);
  }
}
