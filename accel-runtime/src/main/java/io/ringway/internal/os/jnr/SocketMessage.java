package io.ringway.internal.os.jnr;

import java.io.IOException;
import java.nio.ByteBuffer;

/**
 * The argument of sendmsg and recvmsg, in one block of native memory.
 *
 * <pre>
 * | msghdr | iovec | cmsghdr | descriptors | payload |
 * </pre>
 */
final class SocketMessage implements AutoCloseable {
  /** The kernel's SCM_MAX_FD. */
  static final int MAX_DESCRIPTORS = 253;

  private static final int MAX_PAYLOAD_BYTES = 64 * 1024;
  private static final int SOL_SOCKET = 1;
  private static final int SCM_RIGHTS = 1;

  private static final int MSG_IOV = 16;
  private static final int MSG_IOVLEN = MSG_IOV + Long.BYTES;
  private static final int MSG_CONTROL = MSG_IOVLEN + Long.BYTES;
  private static final int MSG_CONTROLLEN = MSG_CONTROL + Long.BYTES;
  private static final int MSG_FLAGS = MSG_CONTROLLEN + Long.BYTES;
  private static final int IOV_BASE = MSG_FLAGS + Long.BYTES;
  private static final int IOV_LEN = IOV_BASE + Long.BYTES;
  private static final int CMSG_LEN = IOV_LEN + Long.BYTES;
  private static final int CMSG_LEVEL = CMSG_LEN + Long.BYTES;
  private static final int CMSG_TYPE = CMSG_LEVEL + Integer.BYTES;
  private static final int DESCRIPTORS = CMSG_TYPE + Integer.BYTES;
  private static final int PAYLOAD = DESCRIPTORS + (MAX_DESCRIPTORS + 1) * Integer.BYTES;
  private static final int CMSG_HEADER_BYTES = DESCRIPTORS - CMSG_LEN;

  private final long address;
  private final ByteBuffer block;
  private final int payloadBytes;

  /** A message ready to receive into, with room for the wanted bytes or a good part of them. */
  SocketMessage(int wantedBytes) throws IOException {
    payloadBytes = Math.min(wantedBytes, MAX_PAYLOAD_BYTES);
    address = Native.allocateZeroed(PAYLOAD + payloadBytes);
    block = Native.view(address, PAYLOAD + payloadBytes);
    block.putLong(MSG_IOV, address + IOV_BASE).putLong(MSG_IOVLEN, 1);
    block.putLong(MSG_CONTROL, address + CMSG_LEN).putLong(MSG_CONTROLLEN, PAYLOAD - CMSG_LEN);
    block.putLong(IOV_BASE, address + PAYLOAD).putLong(IOV_LEN, payloadBytes);
  }

  long address() {
    return address;
  }

  /** Makes it a message to send. Leaves the position of the bytes alone. */
  void fill(ByteBuffer bytes, int[] fds) {
    block.put(PAYLOAD, bytes, bytes.position(), payloadBytes);
    int controlBytes = fds.length == 0 ? 0 : CMSG_HEADER_BYTES + fds.length * Integer.BYTES;
    block.putLong(MSG_CONTROLLEN, controlBytes).putLong(CMSG_LEN, controlBytes);
    block.putInt(CMSG_LEVEL, SOL_SOCKET).putInt(CMSG_TYPE, SCM_RIGHTS);
    for (int i = 0; i < fds.length; i++) {
      block.putInt(DESCRIPTORS + i * Integer.BYTES, fds[i]);
    }
  }

  ByteBuffer receivedPayload(int length) {
    return block.slice(PAYLOAD, length);
  }

  /** No other control message comes, since the socket asks for none. */
  int[] receivedDescriptors() {
    if (block.getLong(MSG_CONTROLLEN) < CMSG_HEADER_BYTES
        || block.getInt(CMSG_TYPE) != SCM_RIGHTS) {
      return new int[0];
    }
    int[] fds = new int[(int) (block.getLong(CMSG_LEN) - CMSG_HEADER_BYTES) / Integer.BYTES];
    for (int i = 0; i < fds.length; i++) {
      fds[i] = block.getInt(DESCRIPTORS + i * Integer.BYTES);
    }
    return fds;
  }

  @Override
  public void close() {
    Native.C.free(address);
  }
}
