package io.ringway.internal.trace;

import io.ringway.internal.stats.Text;
import java.nio.ByteBuffer;

/** The bytes of one whole message, seen where they lie. It moves none of its caller's buffers. */
public final class Payload {
  static final Payload EMPTY = new Payload(new ByteBuffer[0], 0);

  private final ByteBuffer[] pieces;
  private final long length;

  private Payload(ByteBuffer[] pieces, long length) {
    this.pieces = pieces;
    this.length = length;
  }

  public static Payload of(ByteBuffer memory, int offset, int length) {
    return new Payload(new ByteBuffer[] {memory.slice(offset, length)}, length);
  }

  /** What remains in the buffers now. Take it before a read or a write, then ask for its first. */
  public static Payload remainingIn(ByteBuffer[] buffers, int offset, int count) {
    ByteBuffer[] pieces = new ByteBuffer[count];
    long length = 0;
    for (int i = 0; i < count; i++) {
      pieces[i] = buffers[offset + i].slice();
      length += pieces[i].capacity();
    }
    return new Payload(pieces, length);
  }

  public static Payload remainingIn(ByteBuffer buffer) {
    return of(buffer, buffer.position(), buffer.remaining());
  }

  public Payload first(long bytes) {
    return new Payload(pieces, Math.min(bytes, length));
  }

  long length() {
    return length;
  }

  byte[] copy(long from, int count) {
    byte[] bytes = new byte[count];
    long skip = from;
    for (int i = 0, copied = 0; copied < count; i++) {
      int start = (int) Math.min(skip, pieces[i].capacity());
      int taken = Math.min(pieces[i].capacity() - start, count - copied);
      pieces[i].get(start, bytes, copied, taken);
      skip -= start;
      copied += taken;
    }
    return bytes;
  }

  /** At most {@code limit} bytes as quoted text, followed by "..." if there are more. */
  String quote(int limit) {
    byte[] shown = copy(0, (int) Math.min(limit, length));
    return '"' + Text.escape(shown) + '"' + (shown.length < length ? "..." : "");
  }
}
