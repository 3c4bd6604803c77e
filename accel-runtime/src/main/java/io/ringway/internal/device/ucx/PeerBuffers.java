package io.ringway.internal.device.ucx;

import io.ringway.internal.os.UcxWorker;
import io.ringway.internal.os.UcxWorker.Block;
import io.ringway.internal.service.MemoryBudget;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * A peer's message buffers. Each place has a small one, for a notice, and a large one once the peer
 * has been heard. So UCX never holds a large buffer of a peer that cannot be reached.
 */
final class PeerBuffers {
  static final int PLACES = 12;
  static final int MEMORY_BYTES = PLACES * Message.MAX_BYTES;

  private final UcxWorker worker;
  private final MemoryBudget budget;
  private final Block smallMemory;
  private final Block[] small = new Block[PLACES];
  private final Block[] large = new Block[PLACES];
  private @Nullable Block largeMemory;
  private boolean reserved;

  PeerBuffers(UcxWorker worker, MemoryBudget budget) {
    this.worker = worker;
    this.budget = budget;
    smallMemory = allocate(small, Message.NOTICE_BYTES);
  }

  Block small(int place) {
    return small[place];
  }

  /** After {@link #tryGrow}. */
  Block large(int place) {
    return large[place];
  }

  /** Takes the large buffers' share of the budget, unless it is held already. */
  boolean tryReserve() {
    reserved = reserved || budget.tryReserve(MEMORY_BYTES);
    return reserved;
  }

  /** Only while there are no large buffers. */
  void unreserve() {
    if (reserved) {
      reserved = false;
      budget.release(MEMORY_BYTES);
    }
  }

  /** Makes the large buffers, once. Returns false if the budget has no room. */
  boolean tryGrow() {
    if (tryReserve()) {
      largeMemory = allocate(large, Message.MAX_BYTES);
    }
    return reserved;
  }

  void free() {
    worker.free(smallMemory);
    if (largeMemory != null) {
      worker.free(largeMemory);
    }
    unreserve();
  }

  private Block allocate(Block[] places, int size) {
    Block memory = worker.allocate(PLACES * size);
    for (int i = 0; i < PLACES; i++) {
      ByteBuffer bytes = memory.bytes().slice(i * size, size).order(ByteOrder.LITTLE_ENDIAN);
      places[i] = new Block(memory.address() + (long) i * size, bytes);
    }
    return memory;
  }
}
