package io.ringway.internal.device.ucx;

import io.ringway.internal.os.UcxWorker;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Queue;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One of two workers that pass messages in the heap. Nothing moves until {@link #progress}, and a
 * send's buffer is read only then, so a link that reuses one too early sends the wrong bytes.
 */
final class InMemoryWorker implements UcxWorker {
  private static final long ENDPOINT = 1;

  private record Transfer(long request, long tag, ByteBuffer bytes) {}

  private final int wakeUpDescriptor;
  private final NavigableMap<Long, ByteBuffer> blocks = new TreeMap<>();
  private final Map<Long, Integer> outcomes = new HashMap<>();
  private final Queue<Transfer> sends = new ArrayDeque<>();
  private final Queue<Transfer> arrivals = new ArrayDeque<>();
  private final Queue<Transfer> receives = new ArrayDeque<>();
  private @Nullable InMemoryWorker other;
  private @Nullable Runnable onFailure;
  private long nextAddress = 1;
  private long nextRequest = 1;

  InMemoryWorker(int wakeUpDescriptor) {
    this.wakeUpDescriptor = wakeUpDescriptor;
  }

  void wireTo(InMemoryWorker peer) {
    other = peer;
  }

  /** What has arrived is still delivered. Then the endpoint fails, as does every send. */
  void losePeer() {
    other = null;
  }

  @Override
  public byte[] address() {
    return new byte[0];
  }

  @Override
  public long connect(byte[] address, Runnable onFailure) {
    this.onFailure = onFailure;
    return ENDPOINT;
  }

  @Override
  public void disconnect(long endpoint) {
    onFailure = null;
    losePeer();
  }

  @Override
  public long send(long endpoint, long tag, long address, int length) {
    return start(sends, tag, address, length);
  }

  @Override
  public long receive(long tag, long address, int capacity) {
    return start(receives, tag, address, capacity);
  }

  private long start(Queue<Transfer> queue, long tag, long address, int length) {
    Map.Entry<Long, ByteBuffer> block = Objects.requireNonNull(blocks.floorEntry(address));
    long request = nextRequest++;
    int offset = (int) (address - block.getKey());
    queue.add(
        new Transfer(request, tag, block.getValue().duplicate().clear().slice(offset, length)));
    outcomes.put(request, PENDING);
    return request;
  }

  @Override
  public int finish(long request) {
    return Math.min(finishReceive(request), DONE);
  }

  @Override
  public int finishReceive(long request) {
    int outcome = Objects.requireNonNull(outcomes.get(request), "a request was finished twice");
    if (outcome != PENDING) {
      outcomes.remove(request);
    }
    return outcome;
  }

  @Override
  public void cancel(long request) {
    if (receives.removeIf(receive -> receive.request == request)) {
      outcomes.put(request, FAILED);
    }
  }

  @Override
  public boolean progress() {
    return transmit() || deliver() || reportFailure();
  }

  private boolean transmit() {
    Transfer send = sends.poll();
    if (send == null) {
      return false;
    }
    if (other != null) {
      ByteBuffer copy = ByteBuffer.allocate(send.bytes.remaining()).put(send.bytes).flip();
      other.arrivals.add(new Transfer(send.request, send.tag, copy));
    }
    outcomes.put(send.request, other == null ? FAILED : DONE);
    return true;
  }

  private boolean deliver() {
    if (arrivals.isEmpty() || receives.isEmpty()) {
      return false;
    }
    Transfer message = arrivals.remove();
    Transfer receive = receives.remove();
    if (message.tag != receive.tag) {
      throw new AssertionError("a message does not carry its sender's id");
    }
    outcomes.put(receive.request, receive.bytes.put(message.bytes).position());
    return true;
  }

  private boolean reportFailure() {
    Runnable report = onFailure;
    if (other != null || report == null) {
      return false;
    }
    onFailure = null;
    report.run();
    return true;
  }

  @Override
  public int wakeUpDescriptor() {
    return wakeUpDescriptor;
  }

  @Override
  public boolean arm() {
    throw new UnsupportedOperationException("no thread sleeps on this worker");
  }

  @Override
  public void signal() {
    throw new UnsupportedOperationException("no thread sleeps on this worker");
  }

  @Override
  public Block allocate(int size) {
    Block block = new Block(nextAddress, ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN));
    blocks.put(block.address(), block.bytes());
    nextAddress += size;
    return block;
  }

  @Override
  public void free(Block block) {
    Objects.requireNonNull(blocks.remove(block.address()), "a block was freed twice");
  }

  @Override
  public void close() {}
}
