package io.ringway.benchmarks.suite.pair;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The bytes that each TCP connection of some processes has received, by the kernel's count. Unlike
 * /proc/PID/io it sees every system call, but it forgets a socket that is closed.
 */
record TcpSockets(Map<Long, Long> receivedByInode) {
  /** A socket's line, and the indented line of figures below it. */
  private static final Pattern SOCKET = Pattern.compile(" ino:(\\d+).*(\\n\\s.*)?");

  private static final Pattern RECEIVED = Pattern.compile(" bytes_received:(\\d+)");

  static TcpSockets of(long... pids) throws IOException, InterruptedException {
    Set<Long> inodes = new HashSet<>();
    for (long pid : pids) {
      inodes.addAll(Proc.socketInodes(pid));
    }
    Process ss =
        new ProcessBuilder("ss", "--tcp", "--numeric", "--extended", "--info")
            .redirectErrorStream(true)
            .start();
    try (InputStream output = ss.getInputStream()) {
      String listing = new String(output.readAllBytes(), UTF_8);
      if (ss.waitFor() != 0) {
        throw new IOException("ss failed: " + listing.strip());
      }
      return parse(listing, inodes);
    }
  }

  static TcpSockets parse(String listing, Set<Long> inodes) {
    Map<Long, Long> received = new HashMap<>();
    for (MatchResult socket : SOCKET.matcher(listing).results().toList()) {
      long inode = Long.parseLong(socket.group(1));
      if (inodes.contains(inode)) {
        // ss leaves out a figure that is zero.
        Matcher bytes = RECEIVED.matcher(socket.group());
        received.put(inode, bytes.find() ? Long.parseLong(bytes.group(1)) : 0);
      }
    }
    return new TcpSockets(received);
  }

  /** Not a number if a connection has closed meanwhile, and taken its count with it. */
  double bytesSince(TcpSockets earlier) {
    return receivedByInode.keySet().containsAll(earlier.receivedByInode.keySet())
        ? (double) (total() - earlier.total())
        : Double.NaN;
  }

  private long total() {
    return receivedByInode.values().stream().mapToLong(Long::longValue).sum();
  }
}
