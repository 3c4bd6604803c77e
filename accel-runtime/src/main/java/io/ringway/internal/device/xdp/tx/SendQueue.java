package io.ringway.internal.device.xdp.tx;

import io.ringway.internal.device.xdp.bpf.KernelRing;
import io.ringway.internal.device.xdp.bpf.Umem;
import io.ringway.internal.os.XdpSocket;
import io.ringway.internal.ring.FailedCompletion;
import io.ringway.internal.wire.Headers;
import java.nio.ByteBuffer;

/**
 * The send ring and its frames. There are as many frames as entries, so whoever has a frame has an
 * entry too. One thread at a time may use it, but any may ask {@link #posted}, {@link #taken} and
 * {@link #needsWakeup}.
 */
final class SendQueue {
  static final int FULL = -1;

  private final KernelRing ring;
  private final ByteBuffer frames;
  private final int firstFrame;

  /** The last frame freed, and so the warmest, is taken first. */
  private final int[] free;

  // By frame.
  private final boolean[] inFlight;
  private final boolean[] givenUp;
  private final int[] positions;

  private int freeCount;
  private int posted;
  private int lastCompleted;

  /** The frames for sending lie behind those for receiving. */
  SendQueue(XdpSocket socket) {
    ring = KernelRing.ofDescriptors(socket.sendRing());
    frames = socket.frames();
    firstFrame = socket.receiveRing().depth() * Umem.CHUNK_BYTES;
    free = new int[ring.depth()];
    inFlight = new boolean[ring.depth()];
    givenUp = new boolean[ring.depth()];
    positions = new int[ring.depth()];
    for (int frame = free.length - 1; frame >= 0; frame--) {
      free[freeCount++] = frame;
    }
  }

  /** The offset of the frame that the next {@link #post} sends, or {@link #FULL}. */
  int nextFrame() {
    return freeCount == 0 ? FULL : firstFrame + free[freeCount - 1] * Umem.CHUNK_BYTES;
  }

  void post(int length) {
    ring.putAddress(posted, nextFrame());
    ring.putLength(posted, length);
    int frame = free[--freeCount];
    inFlight[frame] = true;
    givenUp[frame] = false;
    positions[frame] = posted;
    ring.produceRelease(++posted);
  }

  /**
   * A descriptor cannot be taken back, and would go out whenever the link returns. So the waiting
   * frames are addressed to their own sender, which makes switches and other hosts discard them.
   * Returns how many had not been given up already.
   */
  int giveUpBefore(int end) {
    int count = 0;
    for (int position = taken(); position - end < 0; position++) {
      int frame = (int) ring.address(position);
      int destination = frame + Headers.ETHERNET_DESTINATION;
      int source = frame + Headers.ETHERNET_SOURCE;
      if (!givenUp[indexOf(frame)]) {
        givenUp[indexOf(frame)] = true;
        frames.put(destination, frames, source, source - destination);
        count++;
      }
    }
    return count;
  }

  private int indexOf(int frame) {
    return (frame - firstFrame) / Umem.CHUNK_BYTES;
  }

  /** Returns false, and frees nothing, if no frame at this address is in flight. */
  boolean free(long address) {
    long offset = address - firstFrame;
    long frame = offset / Umem.CHUNK_BYTES;
    if (offset < 0 || frame >= free.length || !inFlight[(int) frame]) {
      return false;
    }
    inFlight[(int) frame] = false;
    free[freeCount++] = (int) frame;
    lastCompleted = positions[(int) frame];
    return true;
  }

  int posted() {
    return ring.producedAcquire();
  }

  /** The position of the frame that was freed last. */
  int lastCompleted() {
    return lastCompleted;
  }

  /** The position up to which the kernel has taken descriptors. It may lag after a failed call. */
  int taken() {
    return ring.consumedAcquire();
  }

  boolean needsWakeup() {
    return ring.needsWakeup();
  }

  /** That many descriptors from a position, if the ring still holds them. */
  FailedCompletion blame(int position, int count, String fields) {
    int held = posted - position;
    return ring.blame(
        "sq", position, held > ring.depth() ? 0 : Math.min(count, held), frames, fields);
  }
}
