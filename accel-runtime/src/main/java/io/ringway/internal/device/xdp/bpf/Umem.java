package io.ringway.internal.device.xdp.bpf;

import io.ringway.internal.wire.Headers;

/** The shape of a queue's frames: those for receiving, and then, on queue 0, those for sending. */
public final class Umem {
  public static final int CHUNK_BYTES = 2048;

  /** The kernel keeps 256 bytes of each chunk as headroom. */
  static final int MAX_FRAME_BYTES = CHUNK_BYTES - 256;

  public static final int MAX_MTU = MAX_FRAME_BYTES - Headers.ETHERNET_BYTES;
  public static final int SEND_DEPTH = 256;

  private Umem() {}

  /** The memory that an interface's queues lock. */
  public static long bytes(int queues, int receiveDepth) {
    return ((long) queues * receiveDepth + SEND_DEPTH) * CHUNK_BYTES;
  }
}
