package io.ringway.internal.stats.unseen;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.Predicate;

/** A netlink socket for sock_diag(7). It takes native code, which this module has none of. */
public interface DiagSocket {
  /** Sends the request, and gives each datagram of the answer to {@code wantsMore}. */
  void ask(byte[] request, Predicate<ByteBuffer> wantsMore) throws IOException;
}
