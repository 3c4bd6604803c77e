package io.ringway.internal.device.ucx;

import io.ringway.internal.device.ucx.memory.Allowance;
import io.ringway.internal.device.ucx.memory.ByteQueue;
import io.ringway.internal.device.ucx.memory.ChunkPool;
import io.ringway.internal.service.MemoryBudget;
import io.ringway.internal.spi.Link;
import java.nio.ByteBuffer;

/**
 * The receiving half of a link. It gives credit only for memory that it has reserved, so whatever
 * arrives can be taken off the fabric at once, and a stalled reader holds up nobody else.
 */
final class Inbox {
  /** The credit that a link starts with, and that it keeps ahead of what has arrived. */
  static final int WINDOW_BYTES = 256 * 1024;

  private static final int REPORT_BYTES = WINDOW_BYTES / 4;

  /** Twice the deepest backlog that a writer can be set to. */
  private static final int MAX_UNREAD_BYTES = 512 << 20;

  private final Route route;
  private final ByteQueue queue;
  private final Allowance allowance;

  private long received;
  private long consumed;
  private long credit = WINDOW_BYTES;
  private long consumedAtReport;
  private long progressAtReport;
  private int end;

  /** The offset at which the sender has left for the kernel, or -1. */
  private long leftAt = -1;

  private volatile boolean senderLeft;

  Inbox(Route route, ChunkPool pool, MemoryBudget budget) {
    this.route = route;
    queue = new ByteQueue(pool);
    allowance = new Allowance(budget, WINDOW_BYTES);
  }

  int unreadBytes() {
    return queue.size();
  }

  /** What reads return once the queue is empty: 0 while the stream goes on. */
  int end() {
    return end;
  }

  /** Returns false if the peer had no right to send these bytes. */
  boolean onData(ByteBuffer message, int offset, int length) {
    if (end != 0 || length > (leftAt < 0 ? credit : Math.min(credit, leftAt)) - received) {
      return false;
    }
    queue.add(message, offset, length);
    received += length;
    if (leftAt == received) {
      senderLeft = true;
    }
    reportIfDue();
    return true;
  }

  /** Returns false unless exactly the stream's bytes have come. */
  boolean onEnd(long code, long length) {
    if (end != 0 || length != received || (code != Link.ENDED && code != Link.RESET)) {
      return false;
    }
    end = (int) code;
    return true;
  }

  /** The notice may overtake bytes that wait for credit. Returns false if it is impossible. */
  boolean onLeave(long length) {
    if (end != 0 || length < received) {
      return false;
    }
    leftAt = length;
    senderLeft = leftAt == received;
    return true;
  }

  /** Whether the sender has left, and all that it wrote here has arrived. Needs no lock. */
  boolean hasSenderLeft() {
    return senderLeft;
  }

  void followToKernel() {
    leftAt = -1;
    senderLeft = false;
  }

  int read(ByteBuffer target) {
    int length = Math.min(target.remaining(), queue.size());
    int position = target.position();
    queue.remove(target, position, length);
    target.position(position + length);
    consumed += length;
    reportIfDue();
    return length;
  }

  /** Once a second: settles the peer's count, and asks again for memory that was refused. */
  void trim() {
    report();
    if (queue.size() == 0) {
      queue.clear();
    }
  }

  void discard() {
    queue.clear();
    allowance.fit(0);
  }

  private void reportIfDue() {
    if (received + consumed - progressAtReport >= REPORT_BYTES) {
      report();
    }
  }

  private void report() {
    progressAtReport = received + consumed;
    long wanted = Math.min(queue.size() + WINDOW_BYTES, MAX_UNREAD_BYTES);
    long offered = consumed + allowance.fit(wanted);
    if (end == 0 && (offered > credit || consumed > consumedAtReport)) {
      credit = Math.max(credit, offered);
      consumedAtReport = consumed;
      route.notice(Message.CREDIT, credit, consumed);
    }
  }
}
