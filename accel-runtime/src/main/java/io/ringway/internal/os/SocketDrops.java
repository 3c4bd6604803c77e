package io.ringway.internal.os;

import java.io.IOException;

/** A source of the kernel's own count of the datagrams that it has dropped at a socket. */
public interface SocketDrops {
  long UNKNOWN = -1;

  /** The source that asks the socket itself, in one system call. Loading it is slow. */
  static SocketDrops load() throws IOException {
    return NativeBindings.load(SocketDrops.class, "JnrSocketDrops");
  }

  /** The count since the socket was made, which wraps at 32 bits, or {@link #UNKNOWN}. */
  long of(int descriptor);
}
