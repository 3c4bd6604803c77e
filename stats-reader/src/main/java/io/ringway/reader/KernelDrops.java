package io.ringway.reader;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What the kernel has dropped from a process's open UDP sockets, which no segment shows. */
final class KernelDrops {
  // Columns of /proc/PID/net/udp.
  private static final int LOCAL = 1;
  private static final int INODE = 9;
  private static final int DROPS = 12;

  private KernelDrops() {}

  /** No lines if there are no drops, or if the process is out of sight. */
  static List<String> findings(Found found) {
    if (!found.live() || !found.process().sharesPidNamespace()) {
      return List.of();
    }
    Map<Integer, Long> drops = byPort(Path.of("/proc", Long.toString(found.process().pid())));
    List<String> lines = new ArrayList<>();
    if (!drops.isEmpty()) {
      lines.add("Dropped by the kernel: " + drops.values().stream().mapToLong(n -> n).sum());
      drops.forEach((port, count) -> lines.add("  " + count + " at udp port " + port));
      lines.add(
          "  These datagrams took the kernel's way, most likely to a full socket, and are not in Ringway's counters. Read sooner, or raise SO_RCVBUF. On one host, ringway.upgrade=eager at both ends puts even the first on a ring.");
    }
    return lines;
  }

  private static Map<Integer, Long> byPort(Path process) {
    Set<String> files = openFiles(process);
    Map<Integer, Long> drops = new TreeMap<>();
    for (String table : List.of("net/udp", "net/udp6")) {
      for (String line : linesOf(process.resolve(table))) {
        String[] columns = line.strip().split(" +", -1);
        if (files.contains("socket:[" + columns[INODE] + "]") && !columns[DROPS].equals("0")) {
          String port = columns[LOCAL].substring(columns[LOCAL].indexOf(':') + 1);
          drops.merge(Integer.parseInt(port, 16), Long.parseLong(columns[DROPS]), Long::sum);
        }
      }
    }
    return drops;
  }

  private static Set<String> openFiles(Path process) {
    Set<String> files = new HashSet<>();
    try (Stream<Path> descriptors = Files.list(process.resolve("fd"))) {
      descriptors.forEach(descriptor -> files.add(targetOf(descriptor)));
    } catch (IOException goneOrAnotherUsers) {
      return Set.of();
    }
    return files;
  }

  private static String targetOf(Path descriptor) {
    try {
      return Files.readSymbolicLink(descriptor).toString();
    } catch (IOException closedMeanwhile) {
      return "";
    }
  }

  private static List<String> linesOf(Path table) {
    try {
      return Files.readAllLines(table, ISO_8859_1);
    } catch (IOException goneOrWithoutIpv6) {
      return List.of();
    }
  }
}
