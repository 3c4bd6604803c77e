package io.ringway.internal.os;

import java.io.IOException;

/** Makes AF_XDP sockets. */
public interface XdpSockets {
  static XdpSockets load() throws IOException {
    return NativeBindings.load(XdpSockets.class, "net.JnrXdpSockets");
  }

  /** An unbound socket, with a frame for each entry of its receive and send rings. */
  XdpSocket open(int frameBytes, int receiveDepth, int sendDepth) throws IOException;

  /** The bytes that this user may lock without CAP_IPC_LOCK. Frames are locked. */
  long lockedMemoryLimit();
}
