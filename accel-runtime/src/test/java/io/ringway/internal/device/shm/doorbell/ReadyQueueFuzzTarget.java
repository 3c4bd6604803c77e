package io.ringway.internal.device.shm.doorbell;

import io.ringway.internal.ring.Ordered;
import java.nio.ByteBuffer;

/**
 * Jazzer's input is a script of rings, collections and scribbles on one ready queue. The memory
 * ends with the queue, so a step outside it throws.
 */
public final class ReadyQueueFuzzTarget {
  private static final int ID = ReadyQueues.SERVICE_DOORBELL;
  private static final int STEP_BYTES = 3 + Long.BYTES;
  private static final int[] FIELDS = {
    ReadyQueues.SLEEPER, ReadyQueues.HEAD, ReadyQueues.TAIL, ReadyQueues.KNOWN_HEAD
  };
  private static final byte[] ZEROS = new byte[ReadyQueues.QUEUE_BYTES];
  private static final ByteBuffer MEMORY = ByteBuffer.allocateDirect(ZEROS.length);

  private ReadyQueueFuzzTarget() {}

  public static void fuzzerTestOneInput(byte[] input) {
    ReadyQueues queues = new ReadyQueues(MEMORY.put(0, ZEROS), 0);
    ByteBuffer script = ByteBuffer.wrap(input);
    while (script.remaining() >= STEP_BYTES) {
      int action = Byte.toUnsignedInt(script.get());
      int number = Short.toUnsignedInt(script.getShort());
      // Of every order and both signs, since only a value near a position is believed.
      long value = script.getLong() >> (number & 63);
      switch (action % 7) {
        case 0 -> queues.mark(ID, number);
        case 1 -> {
          for (int slot = 0; slot < number % (2 * ReadyQueues.CELLS); slot++) {
            queues.list(ID, slot);
          }
        }
        case 2 -> collect(queues);
        case 3 -> queues.prepareToSleep(ID);
        case 4 -> scribble(FIELDS[number / 64 % FIELDS.length], value);
        case 5 -> scribble(cellAt(number / 64), value);
        default -> {
          for (int cell = 0; cell < ReadyQueues.CELLS; cell++) {
            scribble(cellAt(cell), value + (((long) cell * (action / 7)) << 16));
          }
        }
      }
    }
  }

  private static void collect(ReadyQueues queues) {
    int[] listed = {0};
    queues.collect(
        ID,
        slot -> {
          if (slot < 0 || slot >= ReadyQueues.SLOTS || ++listed[0] > ReadyQueues.CELLS) {
            throw new AssertionError("slot " + slot + " is number " + listed[0] + " in the list");
          }
        });
  }

  private static int cellAt(int index) {
    return ReadyQueues.FIRST_CELL + index * Long.BYTES;
  }

  private static void scribble(int offset, long value) {
    Ordered.putLongRelease(MEMORY, offset, value);
  }
}
