package io.ringway.internal.device.shm.stream;

import static java.nio.channels.SelectionKey.OP_READ;
import static java.nio.channels.SelectionKey.OP_WRITE;

import io.ringway.internal.ring.InlineCqe;
import io.ringway.internal.spi.Link;
import io.ringway.internal.spi.QuickReader;
import java.io.IOException;
import java.nio.ByteBuffer;

/**
 * Jazzer's input is a script of calls on a real link, and of scribbles on the page of the lane that
 * they use. Every call must return, with a count that fits its buffer or with one of a link's
 * codes.
 */
public final class LaneFuzzTarget {
  private static final int STEP_BYTES = 4;
  private static final int LONGEST_BYTES = 1 << 18;
  private static final ByteBuffer BUFFER = ByteBuffer.allocateDirect(LONGEST_BYTES);

  /** Most of a header is padding, which chance would otherwise spend its scribbles on. */
  private static final int[] FIELDS = {
    Lane.KERNEL_BYTES, Lane.END, Lane.BACKLOG_TAIL, Lane.BACKLOG_BASE, Lane.RESUME_AT,
    Lane.SPACE_ARM, Lane.DEPARTURES, Lane.GROWN, Lane.PROMISE, Lane.INVITATIONS,
    Lane.URGENT_INLINE, Lane.CANARY, Lane.RECEIVE_BUFFER, Lane.BYTES_SENT, Lane.BYTES_READ,
    Lane.BACKLOG_HEAD, Lane.KERNEL_BYTES_READ, Lane.ENTRIES_READ
  };

  private LaneFuzzTarget() {}

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    ShmLinkFixture fixture = new ShmLinkFixture(input.length % 2 == 0 ? "striding" : "regular");
    try {
      ByteBuffer script = ByteBuffer.wrap(input);
      while (script.remaining() >= STEP_BYTES) {
        int action = Byte.toUnsignedInt(script.get());
        play(fixture, action, Short.toUnsignedInt(script.getShort()), script.get());
      }
    } finally {
      fixture.close();
    }
  }

  private static void play(ShmLinkFixture fixture, int action, int number, byte value) {
    Link writer = fixture.near().link();
    Link reader = fixture.far().link();
    ByteBuffer lane = fixture.page().slice(Lane.BYTES, Lane.BYTES);
    // Lengths of every order, from those of one entry to those that reach the backlog.
    ByteBuffer buffer = BUFFER.clear().limit(1 + ((4 * number) >> (value & 15)));
    switch (action % 12) {
      case 0, 1 -> requireCountOrCode(writer.write(buffer), buffer);
      case 2, 3 -> requireCountOrCode(reader.read(buffer), buffer);
      case 4 -> {
        boolean written = writer.quickWriter().tryWrite(buffer);
        require(buffer.position() == (written ? buffer.limit() : 0), "a quick write took a part");
      }
      case 5 -> {
        int read = reader.quickReader().tryRead(buffer);
        require(buffer.position() == (read == QuickReader.DECLINED ? 0 : read), "read " + read);
      }
      case 6 -> lane.put(FIELDS[number / Long.BYTES % FIELDS.length] + number % Long.BYTES, value);
      case 7 -> {
        int tail = Lane.entryAt(number / Long.BYTES % Lane.ENTRIES) + InlineCqe.PAYLOAD_BYTES;
        lane.put(tail + number % Long.BYTES, value);
      }
      case 8 -> lane.put(number % Lane.BYTES, value);
      case 9 -> writer.trim();
      case 10 -> look(writer, reader);
      default -> switchOrEnd(writer, reader, number);
    }
  }

  private static void look(Link writer, Link reader) {
    writer.isReady(OP_WRITE);
    reader.isReady(OP_READ);
    require(writer.undeliveredBytes() >= 0 && reader.unreadBytes() >= 0, "a negative backlog");
    long announced = reader.beforeKernelRead();
    reader.afterKernelRead();
    require(announced >= 0 || announced == Link.UNDECIDED || announced == Link.NEVER, announced);
  }

  private static void switchOrEnd(Link writer, Link reader, int number) {
    switch (number % 5) {
      case 0 -> reader.inviteSwitch();
      case 1 -> writer.announceSwitch(number);
      case 2 -> writer.tryLeave();
      case 3 -> reader.followToKernel();
      default -> writer.shutdownOutput();
    }
  }

  private static void requireCountOrCode(int result, ByteBuffer buffer) {
    require(result < 0 ? result >= Link.LEFT : result == buffer.position(), result + ", " + buffer);
  }

  private static void require(boolean holds, Object subject) {
    if (!holds) {
      throw new AssertionError(subject);
    }
  }
}
