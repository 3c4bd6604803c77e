package io.ringway.internal.device.ucx;

import static io.ringway.internal.os.UcxWorker.DONE;
import static io.ringway.internal.os.UcxWorker.FAILED;
import static io.ringway.internal.os.UcxWorker.PENDING;

import io.ringway.internal.os.UcxWorker;
import io.ringway.internal.os.UcxWorker.Block;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.concurrent.ThreadLocalRandom;

/**
 * One other process: an endpoint, and the send and receive buffers that all links with it share.
 * Notices go first, and then the links that have bytes waiting take turns.
 */
final class Peer {
  private static final int SEND_BUFFERS = 8;
  private static final int BUFFERS = PeerBuffers.PLACES;
  private static final int RECEIVE_BUFFERS = BUFFERS - SEND_BUFFERS;

  private record Notice(long header, long first, long second) {}

  private final Fabric fabric;
  private final UcxWorker worker;
  private final long processId;
  private final long endpoint;
  private final PeerBuffers buffers;

  /** Tells this object from an earlier one for the same process, whose links were all broken. */
  private final long session = ThreadLocalRandom.current().nextLong() | 1;

  // Two rings, each oldest first: the send buffers, and after them the receive buffers.
  private final long[] requests = new long[BUFFERS];
  private int oldestSend;
  private int sending;
  private int oldestReceive;
  private int posted;

  private final ArrayDeque<Notice> notices = new ArrayDeque<>();
  private final ArrayDeque<UcxLink> waiting = new ArrayDeque<>();
  private long remoteSession;
  private int silentSeconds;
  private boolean heard;
  private boolean dormant;
  private boolean failed;

  /** What follows a lost message must not be delivered. */
  private boolean messageLost;

  Peer(Fabric fabric, UcxWorker worker, long processId, byte[] address, PeerBuffers buffers)
      throws IOException {
    this.fabric = fabric;
    this.worker = worker;
    this.processId = processId;
    this.buffers = buffers;
    endpoint = worker.connect(address, this::fail);
  }

  long processId() {
    return processId;
  }

  long session() {
    return session;
  }

  boolean hasFailed() {
    return failed;
  }

  boolean isSending() {
    return sending > 0 && !dormant;
  }

  /**
   * Whether it has timed out without ever being heard. It then holds none of the budget, but is
   * kept until it speaks or UCX gives up, since UCX 1.13 aborts the process if a verbs endpoint is
   * closed before it has connected.
   */
  boolean isDormant() {
    return dormant;
  }

  private void fail() {
    failed = true;
    fabric.onPeerFailing();
  }

  boolean hasSendBuffer() {
    return sending < SEND_BUFFERS && notices.isEmpty() && !failed;
  }

  /** The buffer that the next {@link #send} takes. */
  ByteBuffer sendBuffer() {
    return buffers.large(nextSend()).bytes();
  }

  private int nextSend() {
    return (oldestSend + sending) % SEND_BUFFERS;
  }

  void send(long header, int length) {
    send(buffers.large(nextSend()), header, length);
  }

  private void send(Block buffer, long header, int length) {
    buffer.bytes().putLong(0, header);
    long request = worker.send(endpoint, fabric.processId(), buffer.address(), length);
    if (request == FAILED) {
      fail();
    } else if (request != DONE) {
      requests[nextSend()] = request;
      if (sending++ == 0) {
        fabric.onSendPending();
      }
    }
  }

  void notice(long header, long first, long second) {
    if (!failed && !fabric.isStopped()) {
      notices.add(new Notice(header, first, second));
      sendNotices();
    }
  }

  private void sendNotices() {
    while (!notices.isEmpty() && sending < SEND_BUFFERS && !failed) {
      Notice notice = notices.remove();
      Block buffer = buffers.small(nextSend());
      buffer
          .bytes()
          .putLong(Message.FIRST_VALUE, notice.first)
          .putLong(Message.SECOND_VALUE, notice.second);
      send(buffer, notice.header, Message.NOTICE_BYTES);
    }
  }

  /** Gives the link turns at the send buffers until it has nothing that it may send. */
  void enlist(UcxLink link) {
    waiting.add(link);
    sendWaiting();
  }

  private void sendWaiting() {
    while (!waiting.isEmpty() && hasSendBuffer()) {
      UcxLink link = waiting.remove();
      if (link.takeTurn()) {
        waiting.add(link);
      }
    }
  }

  /** Takes up what UCX has completed. */
  void collect() {
    collectReceives();
    if (sending > 0) {
      collectSends();
    }
  }

  private void collectSends() {
    while (sending > 0) {
      int outcome = worker.finish(requests[oldestSend]);
      if (outcome == PENDING) {
        break;
      }
      requests[oldestSend] = 0;
      oldestSend = (oldestSend + 1) % SEND_BUFFERS;
      sending--;
      if (outcome == FAILED) {
        fail();
      }
    }
    sendNotices();
    sendWaiting();
  }

  private void collectReceives() {
    while (!messageLost && (posted > 0 || post())) {
      int index = SEND_BUFFERS + oldestReceive;
      int length = worker.finishReceive(requests[index]);
      if (length == PENDING) {
        return;
      }
      requests[index] = 0;
      oldestReceive = (oldestReceive + 1) % RECEIVE_BUFFERS;
      posted--;
      try {
        onReceived(index, length);
      } catch (OutOfMemoryError e) {
        onMessageLost();
      }
    }
  }

  /** No link is open before the peer is heard, so until then a message may be passed over. */
  private void onReceived(int index, int length) {
    if (heard && length < Message.HEADER_BYTES) {
      onMessageLost();
    } else if (heard) {
      dispatch(buffers.large(index).bytes(), length);
    } else if (length == Message.NOTICE_BYTES && buffers.tryGrow()) {
      heard = true;
      dormant = false;
      dispatch(buffers.small(index).bytes(), length);
    }
  }

  private void onMessageLost() {
    messageLost = true;
    fail();
  }

  /** Posts the used buffers again. That can wait for an idle moment, unless none is left. */
  boolean post() {
    // Data may follow the first message, so only that one gets a small buffer.
    while (posted < (heard ? RECEIVE_BUFFERS : 1)) {
      int index = SEND_BUFFERS + (oldestReceive + posted) % RECEIVE_BUFFERS;
      Block buffer = heard ? buffers.large(index) : buffers.small(index);
      long request = worker.receive(processId, buffer.address(), buffer.bytes().capacity());
      if (request == FAILED) {
        fail();
        break;
      }
      requests[index] = request;
      posted++;
    }
    return posted > 0;
  }

  private void dispatch(ByteBuffer message, int length) {
    silentSeconds = 0;
    long header = message.getLong(0);
    int kind = (int) (header & Message.KIND_MASK);
    if (kind == Message.HEARTBEAT || kind == Message.OPEN) {
      long stated = message.getLong(Message.FIRST_VALUE);
      if (remoteSession != 0 && remoteSession != stated) {
        fabric.breakLinksWith(this);
      }
      remoteSession = stated;
    }
    UcxLink link = fabric.link(header & ~Message.KIND_MASK);
    if (link != null) {
      link.onMessage(this, kind, message, length);
    }
  }

  /** Silence is counted in this process's own ticks, so a pause here is not held against it. */
  void onTick(long timeoutSeconds) {
    if (++silentSeconds > timeoutSeconds) {
      if (heard) {
        fail();
      } else {
        dormant = true;
        buffers.unreserve();
      }
    } else if (sending == 0) {
      notice(Message.HEARTBEAT, session, 0);
    }
  }

  void disconnect() {
    failed = true;
    notices.clear();
    waiting.clear();
    worker.disconnect(endpoint);
    for (int i = SEND_BUFFERS; i < BUFFERS; i++) {
      if (requests[i] != 0) {
        worker.cancel(requests[i]);
      }
    }
  }

  /** After {@link #disconnect}: frees the buffers, unless UCX may still touch one. */
  boolean tryFree() {
    for (int i = 0; i < BUFFERS; i++) {
      if (requests[i] != 0 && worker.finish(requests[i]) == PENDING) {
        return false;
      }
      requests[i] = 0;
    }
    buffers.free();
    return true;
  }
}
