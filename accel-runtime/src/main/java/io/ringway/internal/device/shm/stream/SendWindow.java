package io.ringway.internal.device.shm.stream;

/**
 * How many unread bytes a lane may hold, given the socket buffers at its two ends. Programs make
 * those small so that a slow reader shows soon, as a short write or a timeout.
 */
final class SendWindow {
  static final long UNLIMITED = Long.MAX_VALUE / 2;

  /** The size, as Java reports it, to which Linux grows a send buffer that was never set. */
  private static final int GROWN_SEND_BUFFER = 2 << 20;

  /** Below this the kernel's segments are so short that their overhead takes half the buffer. */
  private static final int TINY_RECEIVE_BUFFER = 4096;

  /** The most that a reader must take before a held-back writer goes on. */
  private static final int LONGEST_RESUME_STEP = 512 << 10;

  private SendWindow() {}

  /** Linux allows twice the sizes that Java reports. A size that is not known is 0. */
  static long bytesFor(int sendBuffer, int receiveBuffer) {
    if (receiveBuffer > 0 && receiveBuffer < TINY_RECEIVE_BUFFER) {
      return (sendBuffer == 0 ? GROWN_SEND_BUFFER : sendBuffer) + 2L * receiveBuffer;
    }
    return sendBuffer == 0 ? UNLIMITED : 2L * sendBuffer + 2L * Math.max(0, receiveBuffer);
  }

  /** How much of a full window may still be unread when its writer goes on. Linux frees a third. */
  static long resumeThreshold(long windowBytes) {
    return windowBytes - Math.min(windowBytes / 3, LONGEST_RESUME_STEP);
  }
}
