package io.ringway.internal.device.ucx;

import io.ringway.internal.device.ucx.memory.Allowance;
import io.ringway.internal.device.ucx.memory.ByteQueue;
import io.ringway.internal.device.ucx.memory.ChunkPool;
import io.ringway.internal.service.MemoryBudget;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.writer.Slot;
import java.nio.ByteBuffer;

/** The sending half of a link. Bytes wait here while there is no credit or no send buffer. */
final class Outbox {
  /** What the queue may hold even when the budget is spent. */
  static final int GUARANTEED_BYTES = 64 * 1024;

  private final Route route;
  private final ByteQueue queue;
  private final Allowance allowance;
  private final Slot counters;
  private final long depth;

  private long sent;
  private long credit = Inbox.WINDOW_BYTES;
  private long consumedByPeer;
  private boolean outOfMemory;
  private int end;
  private boolean endSent;

  Outbox(Route route, ChunkPool pool, MemoryBudget budget, int backlogBytes, Slot counters) {
    this.route = route;
    this.counters = counters;
    queue = new ByteQueue(pool);
    allowance = new Allowance(budget, GUARANTEED_BYTES);
    depth = (long) Inbox.WINDOW_BYTES + backlogBytes;
  }

  long writtenBytes() {
    return sent + queue.size();
  }

  long undeliveredBytes() {
    return writtenBytes() - consumedByPeer;
  }

  boolean hasRoom() {
    return undeliveredBytes() < depth && !outOfMemory;
  }

  boolean isEnded() {
    return end != 0;
  }

  /** Whether only the lack of a send buffer holds bytes back. */
  boolean canSend() {
    return queue.size() > 0 && sent < credit;
  }

  int write(ByteBuffer source) {
    int start = source.position();
    int length = (int) Math.min(source.remaining(), depth - undeliveredBytes());
    int taken = 0;
    Peer peer = route.peer();
    while (taken < length && queue.size() == 0 && sent < credit && peer.hasSendBuffer()) {
      int part = nextPart(length - taken);
      peer.sendBuffer().put(Message.HEADER_BYTES, source, start + taken, part);
      send(peer, part);
      taken += part;
    }
    if (taken < length) {
      taken += enqueue(source, start + taken, length - taken);
    }
    source.position(start + taken);
    return taken;
  }

  /** Queues the bytes of a gathering write, so that small buffers share a message. */
  int gather(ByteBuffer source) {
    int start = source.position();
    int length = (int) Math.min(source.remaining(), depth - undeliveredBytes());
    int taken = enqueue(source, start, length);
    source.position(start + taken);
    return taken;
  }

  private int enqueue(ByteBuffer source, int offset, int length) {
    int allowed = (int) allowance.fit((long) queue.size() + length) - queue.size();
    outOfMemory = allowed < length;
    queue.add(source, offset, allowed);
    return allowed;
  }

  /** Sends one message from the queue. The peer has a send buffer, and {@link #canSend} holds. */
  void sendQueued() {
    Peer peer = route.peer();
    int part = nextPart(queue.size());
    queue.remove(peer.sendBuffer(), Message.HEADER_BYTES, part);
    send(peer, part);
    allowance.fit(queue.size());
    outOfMemory = false;
    sendEndIfDue();
  }

  private int nextPart(int available) {
    return (int) Math.min(Math.min(available, Message.MAX_PAYLOAD), credit - sent);
  }

  private void send(Peer peer, int length) {
    peer.send(route.remoteLinkId() | Message.DATA, Message.HEADER_BYTES + length);
    sent += length;
    if (sent == credit) {
      counters.add(Counter.RING_CREDIT_STALLS, 1);
    }
  }

  /** Returns false if the figures are impossible. */
  boolean onCredit(long limit, long consumed) {
    if (limit < credit || consumed < consumedByPeer || consumed > sent) {
      return false;
    }
    credit = limit;
    consumedByPeer = consumed;
    return true;
  }

  /** Ends the stream after the bytes written so far. Only the first call counts. */
  void end(int code) {
    if (end == 0) {
      end = code;
      sendEndIfDue();
    }
  }

  private void sendEndIfDue() {
    if (end != 0 && !endSent && queue.size() == 0) {
      endSent = true;
      route.notice(Message.END, end, sent);
    }
  }

  void trim() {
    if (queue.size() == 0) {
      queue.clear();
    }
  }

  /** Drops what nobody will read. A stream that has lost bytes never gets its END. */
  void discard() {
    endSent |= queue.size() > 0;
    queue.clear();
    allowance.fit(0);
  }
}
