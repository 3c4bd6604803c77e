package io.ringway.internal.device.shm.stream;

import io.ringway.internal.device.shm.session.LaneShape;
import io.ringway.internal.device.shm.session.Refusal;
import io.ringway.internal.device.shm.session.RefusedException;
import io.ringway.internal.os.Linux;
import io.ringway.internal.os.Mapping;
import io.ringway.internal.ring.Ordered;
import io.ringway.internal.service.MemoryBudget;
import java.io.IOException;

/**
 * One end's mapping of a link: the lane that the leader reads, then the one that the follower
 * reads. Each end's budget pays for the lane that it writes, since it faults those pages in.
 */
record LinkMemory(Mapping mapping, Lane inbound, Lane outbound, MemoryBudget budget) {
  /** The two lanes as one end sees them, before they are mapped. */
  record Plan(Lane inbound, Lane outbound) {
    static Plan of(boolean leader, LaneShape own, LaneShape peers) {
      Lane first = new Lane(0, leader ? own : peers);
      Lane second = new Lane(first.end(), leader ? peers : own);
      return leader ? new Plan(first, second) : new Plan(second, first);
    }

    int bytes() {
      return Math.max(inbound.end(), outbound.end());
    }

    /** Maps the memory, or refuses the handshake if the budget has no room for it. */
    LinkMemory map(Linux linux, int fd, MemoryBudget budget) throws IOException {
      if (!budget.tryReserve(outbound.hotBytes())) {
        throw new RefusedException(Refusal.MEMORY);
      }
      try {
        return new LinkMemory(linux.map(fd, bytes()), inbound, outbound, budget);
      } catch (IOException e) {
        budget.release(outbound.hotBytes());
        throw e;
      }
    }
  }

  /** Leaves a link that this end never attached. The peer may have, and must not wait for it. */
  void abandon() {
    Ordered.putIntRelease(mapping.buffer(), outbound.start() + Lane.STAYS_ON_KERNEL, 1);
    unmap();
  }

  void unmap() {
    mapping.unmap();
    budget.release(outbound.hotBytes());
  }
}
