package io.ringway.internal.os.jnr;

import static io.ringway.internal.os.jnr.Native.C;
import static io.ringway.internal.os.jnr.Native.check;

import io.ringway.internal.os.SocketDiagnostics;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.Predicate;

/** {@link SocketDiagnostics} on a netlink socket that lasts for one question. */
public final class JnrSocketDiagnostics implements SocketDiagnostics {
  /** The longest datagram that the kernel makes for a dump. */
  private static final int REPLY_BYTES = 32 * 1024;

  /** Loads the C library now, so that a failure to do so is the loader's to report. */
  public JnrSocketDiagnostics() {
    int unused = C.getpagesize();
  }

  @Override
  public void ask(byte[] request, Predicate<ByteBuffer> wantsMore) throws IOException {
    byte[] reply = new byte[REPLY_BYTES];
    int fd = check("netlink socket", SocketDiag.open());
    try {
      check("netlink send", C.send(fd, request, request.length, 0));
      int length;
      do { // Never waits: the kernel answers within the send, or within the receive before.
        length = (int) check("netlink recv", C.recv(fd, reply, reply.length, 0));
      } while (wantsMore.test(ByteBuffer.wrap(reply, 0, length)));
    } finally {
      C.close(fd);
    }
  }
}
