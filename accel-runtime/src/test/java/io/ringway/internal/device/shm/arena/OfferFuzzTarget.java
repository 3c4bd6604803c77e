package io.ringway.internal.device.shm.arena;

import io.ringway.internal.device.shm.doorbell.ReadyQueues;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;

/**
 * Jazzer's input is a script of offers, answers and scribbles on an offer table. What a server
 * finds must be safe to use as a place, and can be accepted only once.
 */
public final class OfferFuzzTarget {
  private static final int STEP_BYTES = 4;
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
  private static final InetSocketAddress SERVER = new InetSocketAddress(LOOPBACK, 80);

  /** Two ports of the first entry and two of the last, so that the steps meet. */
  private static final int[] PORTS = {1024, 1025, 65_534, 1023};

  private static final byte[] ZEROS = new byte[OfferTable.BYTES];
  private static final ByteBuffer MEMORY = ByteBuffer.allocateDirect(ZEROS.length);

  private OfferFuzzTarget() {}

  public static void fuzzerTestOneInput(byte[] input) {
    OfferTable offers = new OfferTable(MEMORY.put(0, ZEROS), 0);
    ByteBuffer script = ByteBuffer.wrap(input);
    while (script.remaining() >= STEP_BYTES) {
      int action = Byte.toUnsignedInt(script.get());
      int number = Short.toUnsignedInt(script.getShort());
      byte value = script.get();
      int port = PORTS[action / 4 % PORTS.length];
      OfferTable.Key key = new OfferTable.Key(new InetSocketAddress(LOOPBACK, port), SERVER);
      switch (action % 4) {
        case 0 -> offers.post(key, number, OfferTable.asGeneration(value));
        case 1 -> answer(offers, key);
        case 2 -> offers.withdraw(key, OfferTable.asGeneration(value));
        default -> {
          int entry = port / 2 % OfferTable.ENTRIES * OfferTable.ENTRY_BYTES;
          MEMORY.put(entry + number % OfferTable.ENTRY_BYTES, value);
        }
      }
    }
  }

  private static void answer(OfferTable offers, OfferTable.Key key) {
    long generation = offers.find(key);
    if (generation == OfferTable.NO_OFFER) {
      return;
    }
    int slot = offers.slot(key);
    if (slot < 0
        || slot >= ReadyQueues.SLOTS
        || ArenaLayout.segmentOf(slot) >= ArenaLayout.SEGMENTS) {
      throw new AssertionError("slot " + slot + " lies outside the arena");
    }
    if (!offers.accept(key, generation) || offers.accept(key, generation)) {
      throw new AssertionError("generation " + generation + " was not accepted exactly once");
    }
  }
}
