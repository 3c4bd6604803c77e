package io.ringway.internal.os.jnr.net;

import io.ringway.internal.os.XdpSocket;
import io.ringway.internal.os.XdpSockets;
import io.ringway.internal.os.jnr.Native;
import java.io.IOException;

/** {@link XdpSockets} through jnr. */
public final class JnrXdpSockets implements XdpSockets {
  private static final int RLIMIT_MEMLOCK = 8;

  @Override
  public XdpSocket open(int frameBytes, int receiveDepth, int sendDepth) throws IOException {
    return new AfXdpSocket(frameBytes, receiveDepth, sendDepth);
  }

  @Override
  public long lockedMemoryLimit() {
    long[] softAndHard = new long[2];
    Native.C.getrlimit(RLIMIT_MEMLOCK, softAndHard);
    return softAndHard[0] < 0 ? Long.MAX_VALUE : softAndHard[0];
  }
}
