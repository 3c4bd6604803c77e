package io.ringway.internal.device.xdp;

import io.ringway.internal.device.xdp.ErrorCompletions.Descriptor;
import io.ringway.internal.os.XdpSocket;
import java.util.ArrayList;
import java.util.List;

/**
 * The send ring and its frames. There are as many frames as entries, so whoever has a frame has an
 * entry too. One thread at a time may use it.
 */
final class SendQueue {
  static final int FULL = -1;

  private final KernelRing ring;
  private final int firstFrame;

  /** The last frame freed, and so the warmest, is taken first. */
  private final int[] free;

  private final boolean[] inFlight;
  private int freeCount;
  private int posted;

  /** The frames for sending lie behind those for receiving. */
  SendQueue(XdpSocket socket) {
    ring = KernelRing.ofDescriptors(socket.sendRing());
    firstFrame = socket.receiveRing().depth() * Umem.CHUNK_BYTES;
    free = new int[ring.depth()];
    inFlight = new boolean[ring.depth()];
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
    inFlight[free[--freeCount]] = true;
    ring.produceRelease(++posted);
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
    return true;
  }

  int posted() {
    return posted;
  }

  /** The position up to which the kernel has taken descriptors. */
  int taken() {
    return ring.consumedAcquire();
  }

  boolean needsWakeup() {
    return ring.needsWakeup();
  }

  /** The descriptors from a position to the newest, as far as the ring still holds them. */
  List<Descriptor> descriptorsFrom(int position) {
    List<Descriptor> descriptors = new ArrayList<>();
    for (int back = Math.min(posted - position, ring.depth()); back > 0; back--) {
      int at = posted - back;
      descriptors.add(new Descriptor(at, ring.address(at), ring.length(at)));
    }
    return descriptors;
  }
}
