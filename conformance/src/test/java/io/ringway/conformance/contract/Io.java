package io.ringway.conformance.contract;

import static java.net.StandardSocketOptions.SO_LINGER;
import static java.nio.channels.SelectionKey.OP_READ;
import static java.nio.channels.SelectionKey.OP_WRITE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Await;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.SelectableChannel;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** The small verbs that contracts are written in. */
final class Io {
  private static final long QUIET_MILLIS = 50;

  private Io() {}

  static ByteBuffer bytes(String text) {
    return ByteBuffer.wrap(text.getBytes(UTF_8));
  }

  static byte[] randomBytes(int count) {
    byte[] bytes = new byte[count];
    new SplittableRandom(count).nextBytes(bytes);
    return bytes;
  }

  static void send(WritableByteChannel channel, String text) throws IOException {
    assertThat(channel.write(bytes(text))).isEqualTo(text.length());
  }

  static String receive(ReadableByteChannel channel, int count) throws Exception {
    return new String(readFully(channel, count), UTF_8);
  }

  /** Reads exactly so many bytes, in either blocking mode. */
  static byte[] readFully(ReadableByteChannel channel, int count) throws Exception {
    ByteBuffer buffer = ByteBuffer.allocate(count);
    while (buffer.hasRemaining()) {
      int read = channel.read(buffer);
      assertThat(read).as("read after %d of %d bytes", buffer.position(), count).isNotNegative();
      if (read == 0) {
        awaitReady((SelectableChannel) channel, OP_READ);
      }
    }
    return buffer.array();
  }

  /** Reads a blocking channel to its end. */
  static byte[] drain(ReadableByteChannel channel) throws IOException {
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    ByteBuffer buffer = ByteBuffer.allocate(1 << 16);
    while (channel.read(buffer.clear()) >= 0) {
      all.write(buffer.array(), 0, buffer.position());
    }
    return all.toByteArray();
  }

  /** Writes zeros to a non-blocking channel until it stays unwritable, and returns how many. */
  static int fill(SocketChannel channel) throws IOException {
    ByteBuffer zeros = ByteBuffer.allocateDirect(1 << 16);
    int total = 0;
    try (Selector selector = Selector.open()) {
      channel.register(selector, OP_WRITE);
      do {
        for (int n = channel.write(zeros.clear()); n > 0; n = channel.write(zeros.clear())) {
          total = Math.addExact(total, n);
        }
        // The kernel makes a little more room once its delayed acknowledgement is in.
      } while (selector.select(key -> {}, 2 * QUIET_MILLIS) > 0);
    }
    return total;
  }

  static <C extends SelectableChannel> C nonBlocking(C channel) throws IOException {
    channel.configureBlocking(false);
    return channel;
  }

  /** Waits on a selector of its own, so that no other selector and no data is disturbed. */
  static void awaitReady(SelectableChannel channel, int operation) throws IOException {
    if (channel instanceof FarChannel far) {
      far.real.call(
          real -> {
            awaitReady(real, operation);
            return null;
          });
      return;
    }
    boolean blocking = channel.isBlocking();
    try (Selector selector = Selector.open()) {
      nonBlocking(channel).register(selector, operation);
      assertThat(selector.select(Await.PATIENCE.toMillis())).as("keys ready").isOne();
    }
    channel.configureBlocking(blocking);
  }

  /** Selects nothing, and takes its full timeout to say so. */
  static void assertQuiet(Selector selector) throws IOException {
    selector.selectedKeys().clear();
    long start = System.nanoTime();
    assertThat(selector.select(QUIET_MILLIS)).as("keys ready").isZero();
    assertThat(Duration.ofNanos(System.nanoTime() - start))
        .as("time in select")
        .isGreaterThanOrEqualTo(Duration.ofMillis(QUIET_MILLIS - 1));
    assertThat(selector.selectedKeys()).isEmpty();
  }

  static void assertEndOfStream(SocketChannel channel) throws IOException {
    if (!channel.isBlocking()) {
      awaitReady(channel, OP_READ);
    }
    assertThat(channel.read(ByteBuffer.allocate(1))).isEqualTo(-1);
  }

  /** Aborts the connection from the far end, and waits until the near end could know. */
  static void reset(Contract.Pair pair) throws IOException {
    pair.far().setOption(SO_LINGER, 0).close();
    awaitReady(pair.near(), OP_READ);
  }

  static long openDescriptors() throws IOException {
    try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
      return descriptors.count();
    }
  }
}
