package io.ringway.internal.stats.unseen;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedReader;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringTokenizer;

/** A process's TCP sockets as /proc shows them: with no byte counts, but also no native code. */
final class HeldSockets {
  record Ports(long inode, int family, int local, int remote) {}

  private static final String SOCKET_LINK = "socket:[";
  private static final int TCP_LISTEN = 10;

  // Of /proc/net/tcp.
  private static final int LOCAL_COLUMN = 1;
  private static final int REMOTE_COLUMN = 2;
  private static final int STATE_COLUMN = 3;
  private static final int INODE_COLUMN = 9;

  final List<Ports> connections = new ArrayList<>();
  final Set<Integer> listeningPorts = new HashSet<>();

  private final Map<Long, Path> descriptors = new HashMap<>();

  /**
   * @param process its folder in /proc
   */
  HeldSockets(Path process) throws IOException {
    try (DirectoryStream<Path> links = Files.newDirectoryStream(process.resolve("fd"))) {
      for (Path link : links) {
        descriptors.put(socketInode(link), link);
      }
    } catch (DirectoryIteratorException e) {
      throw new IOException(e.getMessage(), e);
    }
    descriptors.remove(0L);
    if (!descriptors.isEmpty()) {
      readTable(process.resolve("net/tcp"), TcpDump.AF_INET);
      if (Files.exists(process.resolve("net/tcp6"))) {
        readTable(process.resolve("net/tcp6"), TcpDump.AF_INET6);
      }
    }
  }

  boolean isStillHeld(long inode) throws IOException {
    Path link = descriptors.get(inode);
    return link != null && socketInode(link) == inode;
  }

  /** Zero if the descriptor is not a socket's, or has been closed. */
  private static long socketInode(Path link) throws IOException {
    try {
      String target = Files.readSymbolicLink(link).toString();
      return target.startsWith(SOCKET_LINK)
          ? Long.parseLong(target, SOCKET_LINK.length(), target.length() - 1, 10)
          : 0;
    } catch (NoSuchFileException closed) {
      return 0;
    }
  }

  private void readTable(Path table, int family) throws IOException {
    try (BufferedReader lines =
        new BufferedReader(
            new InputStreamReader(new FileInputStream(table.toFile()), ISO_8859_1))) {
      String unusedHeadings = lines.readLine();
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        StringTokenizer words = new StringTokenizer(line);
        List<String> row = new ArrayList<>();
        while (words.hasMoreTokens() && row.size() <= INODE_COLUMN) {
          row.add(words.nextToken());
        }
        if (row.size() > INODE_COLUMN) {
          add(row, family);
        }
      }
    }
  }

  private void add(List<String> row, int family) {
    long inode = Long.parseLong(row.get(INODE_COLUMN));
    if (descriptors.containsKey(inode)) {
      int state = Integer.parseInt(row.get(STATE_COLUMN), 16);
      int local = port(row.get(LOCAL_COLUMN));
      if (state == TCP_LISTEN) {
        listeningPorts.add(local);
      } else if (((1 << state) & TcpDump.CONNECTED) != 0) {
        connections.add(new Ports(inode, family, local, port(row.get(REMOTE_COLUMN))));
      }
    }
  }

  private static int port(String address) {
    return Integer.parseInt(address, address.indexOf(':') + 1, address.length(), 16);
  }
}
