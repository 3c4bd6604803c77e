package io.ringway.benchmarks.workload.socket;

import java.nio.ByteBuffer;

/**
 * The wire format. A message is zeros, and its last byte says what the server is to do. A client
 * sends nothing more until it has its answer, so that byte is always the last of some read.
 */
public final class Messages {
  /** No answer. */
  static final byte DATA = 0;

  /** Answer with as many bytes as have come since the last answer. */
  static final byte ECHO = 'E';

  /** Answer with the count of bytes since the last answer, or of all data datagrams. */
  static final byte COUNT = '?';

  public static final int LARGEST_DATAGRAM = 65_507;
  public static final int LARGEST_MESSAGE = 16 << 20;

  private Messages() {}

  static ByteBuffer of(int size, byte request) {
    return ByteBuffer.allocateDirect(size).put(size - 1, request);
  }
}
