package io.ringway.internal.os;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.Predicate;

/** Puts questions to sock_diag(7). */
public interface SocketDiagnostics {
  /** Loading it is slow. */
  static SocketDiagnostics load() throws IOException {
    return NativeBindings.load(SocketDiagnostics.class, "JnrSocketDiagnostics");
  }

  /** Sends the request, and gives each datagram of the answer to {@code wantsMore}. */
  void ask(byte[] request, Predicate<ByteBuffer> wantsMore) throws IOException;
}
