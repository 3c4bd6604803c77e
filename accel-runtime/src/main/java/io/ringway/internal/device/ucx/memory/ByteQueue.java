package io.ringway.internal.device.ucx.memory;

import static io.ringway.internal.device.ucx.memory.ChunkPool.CHUNK_BYTES;

import io.ringway.internal.os.UcxWorker.Block;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;

/** Bytes packed into pooled chunks. It keeps its last chunk when it runs empty. */
public final class ByteQueue {
  /** The first and the last chunk may be all but empty. */
  public static final int SLACK_BYTES = 2 * CHUNK_BYTES;

  private final ChunkPool pool;
  private final ArrayDeque<Block> chunks = new ArrayDeque<>(2);
  private int head;
  private int tail = CHUNK_BYTES;
  private int size;

  public ByteQueue(ChunkPool pool) {
    this.pool = pool;
  }

  public int size() {
    return size;
  }

  /** Leaves the source's position alone. */
  public void add(ByteBuffer source, int offset, int length) {
    for (int copied = 0; copied < length; ) {
      if (tail == CHUNK_BYTES) {
        chunks.addLast(pool.take());
        tail = 0;
      }
      int part = Math.min(length - copied, CHUNK_BYTES - tail);
      chunks.getLast().bytes().put(tail, source, offset + copied, part);
      tail += part;
      size += part;
      copied += part;
    }
  }

  /** Leaves the target's position alone. */
  public void remove(ByteBuffer target, int offset, int length) {
    for (int copied = 0; copied < length; ) {
      int part = Math.min(length - copied, CHUNK_BYTES - head);
      target.put(offset + copied, chunks.getFirst().bytes(), head, part);
      head += part;
      size -= part;
      copied += part;
      if (size == 0) {
        head = 0;
        tail = 0;
      } else if (head == CHUNK_BYTES) {
        pool.give(chunks.removeFirst());
        head = 0;
      }
    }
  }

  /** Drops the bytes and gives back every chunk. */
  public void clear() {
    while (!chunks.isEmpty()) {
      pool.give(chunks.pop());
    }
    head = 0;
    tail = CHUNK_BYTES;
    size = 0;
  }
}
