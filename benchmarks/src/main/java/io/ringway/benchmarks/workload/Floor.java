package io.ringway.benchmarks.workload;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/**
 * The least that two processes can do to exchange a payload: copy it into mapped memory, publish a
 * number, spin on that number, and copy the payload out.
 */
public final class Floor {
  private static final VarHandle LONGS =
      MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.nativeOrder());

  /** Two cache lines, since processors fetch them in pairs. */
  private static final int APART = 128;

  private Floor() {}

  private static ByteBuffer map(Path file, int bytes) throws IOException {
    try (FileChannel channel =
        FileChannel.open(
            file, StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
      return channel.map(FileChannel.MapMode.READ_WRITE, 0, bytes);
    }
  }

  private static void await(ByteBuffer memory, int offset, long atLeast, Gate gate) {
    while ((long) LONGS.getAcquire(memory, offset) < atLeast) {
      gate.idle();
    }
  }

  /** A mailbox each way: the message's number, then its bytes. */
  public static final class RoundTrip implements Workload {
    @Override
    public String serve(Shape shape, Path scratch, Gate gate) throws IOException {
      End end = new End(shape.size(), scratch.resolve("ping"), scratch.resolve("pong"), gate);
      Background.start("server", end::echoForever);
      return "mapped";
    }

    @Override
    public Client connect(Shape shape, Path scratch, String address) throws IOException {
      End end = new End(shape.size(), scratch.resolve("pong"), scratch.resolve("ping"), new Gate());
      return end.roundTrips(shape.size());
    }

    private static final class End implements MessagePipe {
      private final ByteBuffer inbox;
      private final ByteBuffer outbox;
      private final ByteBuffer message;
      private final Gate gate;
      private long sent;
      private long received;

      End(int size, Path in, Path out, Gate gate) throws IOException {
        inbox = map(in, Long.BYTES + size);
        outbox = map(out, Long.BYTES + size);
        message = ByteBuffer.allocateDirect(size);
        this.gate = gate;
      }

      @Override
      public void send() {
        outbox.put(Long.BYTES, message, 0, message.capacity());
        LONGS.setRelease(outbox, 0, ++sent);
      }

      @Override
      public void receive() {
        await(inbox, 0, ++received, gate);
        message.put(0, inbox, Long.BYTES, message.capacity());
      }
    }
  }

  /** A ring of message-sized slots, behind the counts of messages written and read. */
  public static final class Bulk implements Workload {
    private static final int SLOTS = 8;
    private static final int WRITTEN = 0;
    private static final int READ = WRITTEN + APART;
    private static final int FIRST_SLOT = READ + APART;

    private long written;

    @Override
    public String serve(Shape shape, Path scratch, Gate gate) throws IOException {
      int size = shape.size();
      ByteBuffer ring = mapRing(scratch, size);
      ByteBuffer message = ByteBuffer.allocateDirect(size);
      Background.start(
          "server",
          () -> {
            for (long read = 0; ; read++) {
              await(ring, WRITTEN, read + 1, gate);
              message.put(0, ring, slot(read, size), size);
              LONGS.setRelease(ring, READ, read + 1);
            }
          });
      return "mapped";
    }

    @Override
    public Client connect(Shape shape, Path scratch, String address) throws IOException {
      int size = shape.size();
      ByteBuffer ring = mapRing(scratch, size);
      ByteBuffer message = ByteBuffer.allocateDirect(size);
      Gate gate = new Gate();
      return load -> {
        long start = System.nanoTime();
        long writes =
            Meter.writes(
                load,
                () -> {
                  await(ring, READ, written + 1 - SLOTS, gate);
                  ring.put(slot(written, size), message, 0, size);
                  LONGS.setRelease(ring, WRITTEN, ++written);
                });
        await(ring, READ, written, gate);
        return Result.oneWay(writes, writes, writes * size, System.nanoTime() - start);
      };
    }

    private static ByteBuffer mapRing(Path scratch, int size) throws IOException {
      return map(scratch.resolve("ring"), FIRST_SLOT + SLOTS * size);
    }

    private static int slot(long message, int size) {
      return FIRST_SLOT + (int) (message % SLOTS) * size;
    }
  }
}
