package io.ringway.internal.device.xdp.rx;

import io.ringway.internal.device.xdp.bpf.Umem;
import io.ringway.internal.os.Linux;
import io.ringway.internal.os.Mapping;
import io.ringway.internal.ring.CorruptRingException;
import io.ringway.internal.ring.CqManager;
import io.ringway.internal.ring.RingGeometry;
import io.ringway.internal.ring.RingLayout;
import io.ringway.internal.ring.RingWriter;
import io.ringway.internal.service.MemoryBudget;
import io.ringway.internal.stats.writer.Slot;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Both ends of a regular RQ in private memory. The inbox's monitor guards it. */
final class InboxRing {
  final int depth;
  final ByteBuffer memory;
  final RingWriter writer;
  final CqManager reader;

  /** A deeper ring, which holds all that came after this one's datagrams. */
  @Nullable InboxRing next;

  private final Mapping mapping;
  private final MemoryBudget budget;

  private InboxRing(Mapping mapping, RingLayout layout, Slot counters, MemoryBudget budget) {
    this.mapping = mapping;
    this.budget = budget;
    depth = layout.geometry().rqDepth();
    memory = mapping.buffer();
    writer = new RingWriter(memory, layout);
    reader = CqManager.open(memory, layout, counters);
  }

  static RingGeometry geometry(int depth) {
    return RingGeometry.regular(Umem.CHUNK_BYTES, depth, depth);
  }

  /** Returns null at the memory limit. */
  static @Nullable InboxRing open(int depth, Slot counters, MemoryBudget budget)
      throws IOException {
    RingLayout layout = new RingLayout(0, geometry(depth));
    Linux linux = Linux.load();
    int fd = linux.createSealedMemory("ringway-inbox", layout.end());
    try {
      Mapping mapping = linux.map(fd, layout.end());
      if (budget.tryReserve(layout.end())) {
        return new InboxRing(mapping, layout, counters, budget);
      }
      mapping.unmap();
      return null;
    } finally {
      linux.close(fd);
    }
  }

  int claim(int length) {
    try {
      return writer.claim(length);
    } catch (CorruptRingException e) {
      throw overwritten(e);
    }
  }

  boolean poll() {
    try {
      return reader.poll();
    } catch (CorruptRingException e) {
      throw overwritten(e);
    }
  }

  void close() {
    budget.release(memory.capacity());
    mapping.unmap();
  }

  private static IllegalStateException overwritten(CorruptRingException cause) {
    return new IllegalStateException("a private ring was overwritten", cause);
  }
}
