package io.ringway.internal.device.xdp.tx;

import io.ringway.internal.device.xdp.bpf.ErrorCompletions;
import io.ringway.internal.device.xdp.bpf.KernelRing;
import io.ringway.internal.os.XdpSocket;
import io.ringway.internal.stats.format.Source;

/** Frees the frames that the kernel has finished sending. One thread at a time may use it. */
final class TxCqManager {
  private final KernelRing ring;
  private final SendQueue sendQueue;
  private final ErrorCompletions errors;
  private int position;

  TxCqManager(XdpSocket socket, SendQueue sendQueue, ErrorCompletions errors) {
    this.ring = KernelRing.ofAddresses(socket.completionRing());
    this.sendQueue = sendQueue;
    this.errors = errors;
  }

  /** Returns whether there were any. */
  boolean poll() {
    int produced = ring.producedAcquire();
    if (produced == position) {
      return false;
    }
    for (; position != produced; position++) {
      long address = ring.address(position);
      if (!sendQueue.free(address)) {
        errors.record(
            "invalid_send_completion",
            Source.UNKNOWN,
            "a send completed that was not in flight",
            sendQueue.blame(position, 1, "address=0x" + Long.toHexString(address)));
      }
    }
    ring.consumeRelease(position);
    return true;
  }
}
