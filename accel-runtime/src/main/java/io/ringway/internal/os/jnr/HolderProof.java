package io.ringway.internal.os.jnr;

import static io.ringway.internal.os.jnr.Native.ARCHITECTURE;
import static io.ringway.internal.os.jnr.Native.C;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/**
 * Shows that a process holds a socket, without handing it over. The proof is an epoll set that
 * watches the socket, and /proc shows each entry's inode and word of data. Only a holder can add or
 * change that entry. Its data is the inode of the prover's end of the control socket, so a process
 * in the middle gains nothing by passing the proof on.
 */
final class HolderProof {
  private static final int EPOLL_CTL_ADD = 1;

  /** A proof has one entry, and a set with very many must not hold up the service thread. */
  private static final int LONGEST_TEXT = 4096;

  private static final String NESTED_PIDS = "\nNSpid:";

  private HolderProof() {}

  /** Each pid namespace between /proc's and a process's own adds a number to its status. */
  static boolean sharesPidNamespace(int pid) {
    try {
      // A peer with a pid is in this namespace or below it. If /proc is of one above, it misleads.
      return pid == C.getpid()
          || (pid != 0 && pidsOf("self") == 1 && pidsOf(Integer.toString(pid)) == 1);
    } catch (IOException | SecurityException hidden) {
      return false;
    }
  }

  private static int pidsOf(String process) throws IOException {
    String status = read("/proc/".concat(process).concat("/status"), Integer.MAX_VALUE);
    int start = status.indexOf(NESTED_PIDS);
    return start < 0
        ? 1
        : status.substring(start, status.indexOf('\n', start + 1)).split("\t", -1).length - 1;
  }

  static int make(int socket, int control) throws IOException {
    int[] event = new int[ARCHITECTURE.epollEventInts];
    event[ARCHITECTURE.epollDataIndex] = (int) attribute(control, "unix:ino");
    int proof = Native.check("epoll_create1", C.epoll_create1(Native.CLOEXEC));
    if (C.epoll_ctl(proof, EPOLL_CTL_ADD, socket, event) != 0) {
      int errno = Native.errno();
      C.close(proof);
      throw Native.failure("epoll_ctl", errno);
    }
    return proof;
  }

  static boolean check(int proof, int control, InetSocketAddress local, InetSocketAddress remote) {
    try {
      long socket = SocketDiag.tcpInode(local, remote);
      long prover = SocketDiag.unixPeerInode(attribute(control, "unix:ino"));
      // All sockets are on one device, whose small number reads the same in both of Linux's forms.
      String entry =
          "(?m)^tfd:.* data: +%x +pos:0 ino:%x sdev:%x$"
              .formatted(prover, socket, attribute(control, "unix:dev"));
      return socket != SocketDiag.NO_INODE
          && prover != SocketDiag.NO_INODE
          && Pattern.compile(entry)
              .matcher(read("/proc/self/fdinfo/" + proof, LONGEST_TEXT))
              .find();
    } catch (IOException | SecurityException hidden) {
      return false;
    }
  }

  private static long attribute(int fd, String name) throws IOException {
    return (long) Files.getAttribute(Path.of("/proc/self/fd/" + fd), name);
  }

  private static String read(String file, int mostBytes) throws IOException {
    try (InputStream in = new FileInputStream(file)) {
      return new String(in.readNBytes(mostBytes), StandardCharsets.ISO_8859_1);
    }
  }
}
