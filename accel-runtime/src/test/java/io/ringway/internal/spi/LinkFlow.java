package io.ringway.internal.spi;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;

/**
 * One direction of a fixture's link, after its switch. Each byte follows from its place in the
 * stream, so every read checks that none was lost, repeated or moved.
 */
public final class LinkFlow {
  private static final int STEP_BYTES = 50_000;

  /** No link may take this much from a writer whose peer does not read. */
  private static final long UNBOUNDED_BYTES = 512 << 20;

  private final LinkFixture fixture;
  private final Link writer;
  private final Link reader;
  private long sent;
  private long received;

  /** Switches the direction, and forgets the events that this raised. */
  public LinkFlow(LinkFixture fixture, FakeConnection from, FakeConnection to) {
    this.fixture = fixture;
    writer = from.link();
    reader = to.link();
    reader.inviteSwitch();
    fixture.settle();
    writer.announceSwitch(0);
    fixture.settle();
    assertThat(reader.announcedKernelBytes()).isZero();
    from.takeEvents();
    to.takeEvents();
  }

  /** The bytes that the writer has taken and the reader has not returned. */
  public long outstanding() {
    return sent - received;
  }

  /** One write, from the middle of a buffer. Returns its result. */
  public int write(int length) {
    ByteBuffer source = bytesAt(sent, length);
    int start = source.position();
    int result = writer.write(source);
    assertThat(source.position() - start).as("bytes consumed").isEqualTo(Math.max(0, result));
    sent += Math.max(0, result);
    return result;
  }

  /** One gathering write, from the middle of an array. Returns its result. */
  public long gather(int... lengths) {
    ByteBuffer[] sources = new ByteBuffer[lengths.length + 2];
    ByteBuffer outside = ByteBuffer.allocate(9);
    sources[0] = outside;
    sources[lengths.length + 1] = outside;
    long offered = 0;
    for (int i = 0; i < lengths.length; i++) {
      sources[i + 1] = bytesAt(sent + offered, lengths[i]);
      offered += lengths[i];
    }
    long result = writer.write(sources, 1, lengths.length);
    long left = Math.max(0, result);
    sent += left;
    for (int i = 0; i < lengths.length; i++) {
      long consumed = Math.min(left, lengths[i]);
      assertThat(sources[i + 1].remaining()).as("left in %d", i).isEqualTo(lengths[i] - consumed);
      left -= consumed;
    }
    assertThat(left).as("bytes taken but never offered").isZero();
    assertThat(outside.position()).isZero();
    return result;
  }

  /** Writes bytes that must fit, and lets them arrive. */
  public void deliver(int length) {
    assertThat(write(length)).isEqualTo(length);
    fixture.settle();
  }

  /** Writes until the link takes nothing, even after all in flight has arrived. */
  public void fill() {
    int result;
    do {
      assertThat(outstanding()).isLessThan(UNBOUNDED_BYTES);
      fixture.settle();
      result = write(STEP_BYTES);
    } while (result > 0);
    assertThat(result).isZero();
  }

  /** One read, into the middle of a buffer. Returns its result. */
  public int read(int room) {
    ByteBuffer target = allocate(room + 4).position(3).limit(3 + room);
    int result = reader.read(target);
    int length = Math.max(0, result);
    assertThat(target.position() - 3).as("bytes filled").isEqualTo(length);
    assertThat((long) length).isLessThanOrEqualTo(outstanding());
    assertThat(target.slice(3, length).mismatch(bytesAt(received, length)))
        .as("first wrong byte after offset %d", received)
        .isEqualTo(-1);
    assertThat(target.clear().get(3 + room)).as("the byte past the limit").isZero();
    received += length;
    return result;
  }

  /** Reads all that will come. Returns the last result: 0 or a code. */
  public int drain() {
    int result;
    do {
      fixture.settle();
      result = read(STEP_BYTES);
    } while (result > 0);
    return result;
  }

  private static ByteBuffer bytesAt(long offset, int length) {
    ByteBuffer bytes = allocate(length + 5).position(5);
    for (long at = offset; at < offset + length; at++) {
      bytes.put((byte) ((at * 0x9E3779B97F4A7C15L) >>> 56));
    }
    return bytes.position(5);
  }

  /** Heap and direct buffers are copied by different code, so both take turns. */
  private static ByteBuffer allocate(int capacity) {
    return capacity % 3 == 0 ? ByteBuffer.allocateDirect(capacity) : ByteBuffer.allocate(capacity);
  }
}
