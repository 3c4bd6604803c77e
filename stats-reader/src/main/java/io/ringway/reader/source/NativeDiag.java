package io.ringway.reader.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.kenai.jffi.LastError;
import io.ringway.internal.stats.unseen.DiagSocket;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Predicate;

/**
 * sock_diag in the network namespace of a process.
 *
 * @param process its folder in /proc
 */
record NativeDiag(Path process) implements DiagSocket {
  private static final int AF_NETLINK = 16;
  private static final int SOCK_DGRAM = 2;
  private static final int SOCK_NONBLOCK = 0x800;
  private static final int NETLINK_SOCK_DIAG = 4;
  private static final int O_RDONLY = 0;
  private static final int CLONE_NEWNET = 0x4000_0000;

  /** The longest datagram that the kernel makes for a dump. */
  private static final int REPLY_BYTES = 32 * 1024;

  @Override
  public void ask(byte[] request, Predicate<ByteBuffer> wantsMore) throws IOException {
    int fd = openOnNewThread();
    try {
      call("send", fd, request, request.length);
      byte[] reply = new byte[REPLY_BYTES];
      int length;
      do { // Never waits: the kernel answers within the send, or within the receive before.
        length = call("recv", fd, reply, reply.length);
      } while (wantsMore.test(ByteBuffer.wrap(reply, 0, length)));
    } finally {
      call("close", fd);
    }
  }

  /** A thread that has entered another namespace is of no further use. */
  private int openOnNewThread() throws IOException {
    FutureTask<Integer> opening = new FutureTask<>(this::open);
    new Thread(opening, "sock-diag").start();
    try {
      return opening.get();
    } catch (ExecutionException e) {
      throw e.getCause() instanceof IOException failure
          ? failure
          : new IOException(Libc.NOT_LOADED, e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException("interrupted", e);
    }
  }

  private int open() throws IOException {
    ShippedJffi.loadIfPresent();
    Path namespace = process.resolve("ns/net");
    Path own = Path.of("/proc/self/ns/net");
    if (!Files.readSymbolicLink(namespace).equals(Files.readSymbolicLink(own))) {
      int fd = call("open", (namespace + "\0").getBytes(UTF_8), O_RDONLY);
      try {
        call("setns", fd, CLONE_NEWNET);
      } catch (IOException e) {
        throw new IOException(
            "the process is in another network namespace; run ringway-stats there, or as root", e);
      } finally {
        call("close", fd);
      }
    }
    return call("socket", AF_NETLINK, SOCK_DGRAM | SOCK_NONBLOCK, NETLINK_SOCK_DIAG);
  }

  private static int call(String function, Object... arguments) throws IOException {
    int result = Libc.call(function, arguments);
    if (result < 0) {
      int errno = LastError.getInstance().get();
      throw new IOException("asking sock_diag failed in " + function + ", with errno " + errno);
    }
    return result;
  }
}
