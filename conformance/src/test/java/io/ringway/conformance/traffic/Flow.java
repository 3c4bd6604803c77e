package io.ringway.conformance.traffic;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;

/**
 * One end of a connection, which writes a known stream in pieces of random size and checks every
 * byte of the peer's. One thread may write while another reads.
 */
final class Flow {
  private static final int LARGEST_PIECE_BITS = 18;
  private static final int LARGEST_PIECE = 1 << LARGEST_PIECE_BITS;

  /** A prime, so that no lap of any ring can stand in for another. */
  private static final int PERIOD = 1_000_003;

  private static final ByteBuffer HEAP_PATTERN = pattern(ByteBuffer::allocate);
  private static final ByteBuffer DIRECT_PATTERN = pattern(ByteBuffer::allocateDirect);

  final SocketChannel channel;
  final AtomicLong sent = new AtomicLong();
  final AtomicLong received = new AtomicLong();

  private final int ownStream;
  private final int peerStream;
  private final SplittableRandom writeSizes;
  private final SplittableRandom readSizes;
  private final ByteBuffer source;
  private final ByteBuffer target;

  Flow(SocketChannel channel, int index, boolean server) {
    this.channel = channel;
    ownStream = 2 * index + (server ? 1 : 0);
    peerStream = ownStream ^ 1;
    writeSizes = new SplittableRandom(ownStream);
    readSizes = writeSizes.split();
    source = index % 2 == 0 ? HEAP_PATTERN : DIRECT_PATTERN;
    target =
        index % 4 < 2
            ? ByteBuffer.allocate(LARGEST_PIECE)
            : ByteBuffer.allocateDirect(LARGEST_PIECE);
  }

  void write() throws IOException {
    write(nextSize(writeSizes));
  }

  void write(int size) throws IOException {
    sent.addAndGet(channel.write(source.slice(offsetOf(ownStream, sent.get()), size)));
  }

  /** Returns false at the end of the stream. */
  boolean read() throws IOException {
    int count = channel.read(target.clear().limit(nextSize(readSizes)));
    if (count < 0) {
      return false;
    }
    int wrong = target.flip().mismatch(source.slice(offsetOf(peerStream, received.get()), count));
    if (wrong >= 0) {
      throw new AssertionError("byte " + (received.get() + wrong) + " is wrong on " + channel);
    }
    received.addAndGet(count);
    return true;
  }

  /** From one byte to 256 KiB, with every order of magnitude as likely as the next. */
  private static int nextSize(SplittableRandom random) {
    return 1 + random.nextInt(1 << random.nextInt(LARGEST_PIECE_BITS + 1));
  }

  private static int offsetOf(int stream, long position) {
    return (int) ((stream * 30_011L + position) % PERIOD);
  }

  private static ByteBuffer pattern(IntFunction<ByteBuffer> allocator) {
    byte[] period = new byte[PERIOD];
    new SplittableRandom(1).nextBytes(period);
    return allocator.apply(PERIOD + LARGEST_PIECE).put(period).put(period, 0, LARGEST_PIECE);
  }
}
