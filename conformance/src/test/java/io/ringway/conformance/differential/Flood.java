package io.ringway.conformance.differential;

import static java.nio.channels.SelectionKey.OP_READ;
import static java.nio.channels.SelectionKey.OP_WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Held;
import io.ringway.conformance.harness.Variant;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;

/**
 * Fills small buffers, holds or releases the connection, fills them again and then drains them. How
 * much went in differs between providers, so the outcome leaves that out.
 */
final class Flood {
  /** A stretch on the link and one on each side of it, each within twice the kernel's buffers. */
  private static final int MOST_BYTES = 3 * 64 * 1024;

  private static final int WRITE_BYTES = 3_000;

  private Flood() {}

  static String run(Held<End> from, Held<End> to, boolean held) throws IOException {
    if (Variant.current() != Variant.SMALL_BUFFERS
        || !from.call(End::isWhollyOpen)
        || !to.call(End::isWhollyOpen)) {
      return "left out";
    }
    End writer = from.call(end -> end);
    End reader = to.call(end -> end);
    String earlier = reader.read(Step.EVERYTHING);
    boolean writerBlocked = writer.channel.isBlocking();
    boolean readerBlocked = reader.channel.isBlocking();
    writer.channel.configureBlocking(false);
    reader.channel.configureBlocking(false);

    int total = fill(writer.channel, 0);
    writer.hold(held);
    drain(reader.channel, fill(writer.channel, total));
    await(writer.channel, OP_WRITE);

    writer.channel.configureBlocking(writerBlocked);
    reader.channel.configureBlocking(readerBlocked);
    return "intact after " + earlier;
  }

  private static int fill(SocketChannel channel, int start) throws IOException {
    int total = start;
    for (int written = 1; written > 0; total += written) {
      assertThat(total).as("bytes that small buffers took").isLessThan(MOST_BYTES);
      written = channel.write(bytes(total, WRITE_BYTES));
    }
    return total;
  }

  private static void drain(SocketChannel channel, int total) throws IOException {
    ByteBuffer all = ByteBuffer.allocate(total);
    while (all.hasRemaining()) {
      await(channel, OP_READ);
      assertThat(channel.read(all)).as("a read of a readable channel").isPositive();
    }
    assertThat(all.flip().mismatch(bytes(0, total))).as("the first wrong byte").isEqualTo(-1);
  }

  private static void await(SocketChannel channel, int op) throws IOException {
    try (Selector selector = channel.provider().openSelector()) {
      channel.register(selector, op);
      assertThat(selector.select(Await.PATIENCE.toMillis())).as("keys ready for %d", op).isOne();
    }
  }

  private static ByteBuffer bytes(int offset, int count) {
    byte[] bytes = new byte[count];
    for (int i = 0; i < count; i++) {
      bytes[i] = (byte) ((offset + i) % 241);
    }
    return ByteBuffer.wrap(bytes);
  }
}
