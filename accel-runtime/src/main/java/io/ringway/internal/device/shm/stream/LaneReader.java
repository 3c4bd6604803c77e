package io.ringway.internal.device.shm.stream;

import io.ringway.internal.device.shm.doorbell.ArmWord;
import io.ringway.internal.device.shm.doorbell.PeerAddress;
import io.ringway.internal.ring.CorruptRingException;
import io.ringway.internal.ring.Ordered;
import io.ringway.internal.spi.Link;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.writer.Slot;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns one lane's three tiers into a byte stream. One thread at a time reads. */
final class LaneReader extends InlineReader {
  private static final long CANARY_VALUE = 0x52696E67776179L;

  private final Lane lane;
  private final PeerAddress peer;
  private final Consumer<CorruptRingException> onGarbage;

  private volatile @Nullable GrownReader grown;

  LaneReader(Lane lane, PeerAddress peer, Slot counters, Consumer<CorruptRingException> onGarbage) {
    super(lane, peer.flowTag(), counters);
    this.lane = lane;
    this.peer = peer;
    this.onGarbage = onGarbage;
    Ordered.putLongRelease(memory, header + Lane.CANARY, CANARY_VALUE);
  }

  /** Returns the bytes copied, which is 0 if none wait. */
  int read(ByteBuffer target) throws CorruptRingException {
    int start = target.position();
    try {
      readTiers(target);
    } catch (CorruptRingException e) {
      target.position(start);
      throw e;
    }
    int copied = target.position() - start;
    if (copied > 0) {
      publishProgress(copied);
      VarHandle.fullFence();
      if (isPeerArmed()) {
        wakePeer();
      }
    }
    return copied;
  }

  @Override
  int tryReadRest(ByteBuffer target, int copied) {
    int start = target.position() - copied;
    try {
      readTiers(target);
    } catch (CorruptRingException e) {
      target.position(start);
      onGarbage.accept(e);
      return DECLINED;
    }
    int total = target.position() - start;
    if (total == 0) {
      return hasStretchEnded() || !target.hasRemaining() ? DECLINED : 0;
    }
    publishProgress(total);
    return total;
  }

  private void readTiers(ByteBuffer target) throws CorruptRingException {
    // In this order: entries that were published before the ring's bytes are visible only now.
    boolean hasGrownBytes = isGrown() && hasGrownBytes();
    while (target.hasRemaining() && hasEntry()) {
      readEntry(target);
    }
    if (hasGrownBytes && target.hasRemaining()) {
      GrownReader reader = grown;
      if (reader == null) {
        reader = new GrownReader(lane, flowTag, counters);
        grown = reader;
      }
      target.position(target.position() + reader.read(target));
    }
  }

  @Override
  boolean hasGrownBytes() {
    GrownReader reader = grown;
    return reader == null || reader.hasBytes();
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // Only the reader writes it.
  void followToKernel() {
    stretch++;
  }

  /** Wakes a writer that is held back, once as much has been read as it asked for. */
  @Override
  public void wakePeer() {
    if (bytesRead >= Ordered.getLongAcquire(memory, header + Lane.RESUME_AT) && ringWriter()) {
      counters.add(Counter.RING_SPACE_DOORBELLS, 1);
    }
  }

  /** What a read returns for this end word, once nothing is left to read. */
  int codeFor(long end) throws CorruptRingException {
    int state = (int) end & ((1 << Lane.STATE_BITS) - 1);
    if (state == Lane.BROKEN) {
      return Link.BROKEN;
    }
    if (state == Lane.OPEN || end >>> Lane.STATE_BITS != bytesRead) {
      throw new CorruptRingException("end word", end);
    }
    return state == Lane.CLOSED ? Link.ENDED : Link.RESET;
  }

  /** Any thread may ask. */
  long unreadBytes() {
    long read = Ordered.getLongAcquire(memory, header + Lane.BYTES_READ);
    return Math.max(0, Ordered.getLongAcquire(memory, header + Lane.BYTES_SENT) - read);
  }

  /** Changes whenever either side moves. Any thread may ask. */
  long activity() {
    return Ordered.getLongAcquire(memory, header + Lane.BYTES_READ)
        + Ordered.getLongAcquire(memory, header + Lane.BYTES_SENT);
  }

  /** Finds the garbage that an idle reader would never meet. Any thread may call it. */
  void checkPage() throws CorruptRingException {
    if (Ordered.getLongAcquire(memory, header + Lane.CANARY) != CANARY_VALUE) {
      throw new CorruptRingException("canary", 0);
    }
    checkNextEntry();
  }

  void reportKernelBytesRead(long total) {
    Ordered.putLongRelease(memory, header + Lane.KERNEL_BYTES_READ, total);
  }

  void setReceiveBuffer(int bytes) {
    Ordered.putIntRelease(memory, header + Lane.RECEIVE_BUFFER, bytes);
  }

  void setUrgentInline(boolean inline) {
    Ordered.putIntRelease(memory, header + Lane.URGENT_INLINE, inline ? 1 : 0);
  }

  /** Tells the writer that nobody reads any more, and why. */
  void stop(int state) {
    Ordered.putIntRelease(memory, header + Lane.READER_STATE, state);
    wakeWriter();
  }

  void wakeWriter() {
    VarHandle.fullFence();
    if (isPeerArmed()) {
      ringWriter();
    }
  }

  private boolean ringWriter() {
    return ArmWord.ring(headerAddress + Lane.SPACE_ARM, peer.doorbells(), peer.slot());
  }
}
