package io.ringway.internal.device.ucx.memory;

import io.ringway.internal.os.UcxWorker;
import io.ringway.internal.os.UcxWorker.Block;
import java.util.ArrayDeque;

/** The native buffers in which every link queues bytes. Their users reserve them in the budget. */
public final class ChunkPool {
  static final int CHUNK_BYTES = 16 * 1024;

  private static final int MAX_SPARE = 32;

  /** The most that the pool holds beyond what it has handed out. */
  public static final int SPARE_BYTES = MAX_SPARE * CHUNK_BYTES;

  private final UcxWorker worker;
  private final ArrayDeque<Block> spare = new ArrayDeque<>();

  public ChunkPool(UcxWorker worker) {
    this.worker = worker;
  }

  Block take() {
    return spare.isEmpty() ? worker.allocate(CHUNK_BYTES) : spare.pop();
  }

  void give(Block chunk) {
    if (spare.size() < MAX_SPARE) {
      spare.push(chunk);
    } else {
      worker.free(chunk);
    }
  }
}
