package io.ringway.conformance.faults;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;

/** A channel that carries a known stream each way. One thread may write while another reads. */
final class Tape {
  static final int LARGEST_PIECE = 64 * 1024;

  final SocketChannel channel;
  private final long seed;
  private final ByteBuffer source = ByteBuffer.allocate(LARGEST_PIECE);
  private final ByteBuffer target = ByteBuffer.allocate(LARGEST_PIECE);
  private volatile long sent;
  private volatile long received;

  /** Both ends give the same name. Another name gives other bytes, so crossed wires show. */
  Tape(SocketChannel channel, String name) {
    this.channel = channel;
    seed = (long) name.hashCode() << 32;
  }

  long sent() {
    return sent;
  }

  long received() {
    return received;
  }

  /** One write of at most this many bytes. */
  int write(long bytes) throws IOException {
    long start = sent;
    source.clear();
    int length = (int) Math.min(bytes, LARGEST_PIECE);
    for (int i = 0; i < length; i++) {
      source.put(i, byteAt(start + i));
    }
    int count = channel.write(source.limit(length));
    sent = start + count;
    return count;
  }

  /** One read of at most this many bytes, each of which is checked. */
  int read(long bytes) throws IOException {
    long start = received;
    int count = channel.read(target.clear().limit((int) Math.min(bytes, LARGEST_PIECE)));
    for (int i = 0; i < count; i++) {
      if (target.get(i) != byteAt(start + i)) {
        throw new AssertionError("byte " + (start + i) + " is wrong on " + channel);
      }
    }
    received = start + Math.max(count, 0);
    return count;
  }

  private byte byteAt(long position) {
    return (byte) (((seed + position) * 0x9E3779B97F4A7C15L) >>> 56);
  }
}
