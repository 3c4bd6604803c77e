package io.ringway.internal.os;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** What the kernel says of this process, as a witness apart from the code under test. */
final class ProcFs {
  private static final int O_CLOEXEC = 0x80000;

  private ProcFs() {}

  static boolean isCloseOnExec(int fd) throws IOException {
    return (Integer.parseInt(field("fdinfo/" + fd, "flags:")[0], 8) & O_CLOEXEC) != 0;
  }

  /** The words after the label, on the line that starts with it. */
  static String[] field(String file, String label) throws IOException {
    String line =
        Files.readAllLines(Path.of("/proc/self", file)).stream()
            .filter(candidate -> candidate.startsWith(label))
            .findFirst()
            .orElseThrow();
    return line.substring(label.length()).strip().split("\\s+", -1);
  }

  /** How many descriptors lead to something whose name has this in it. */
  static long descriptors(String name) throws IOException {
    try (Stream<Path> links = Files.list(Path.of("/proc/self/fd"))) {
      return links.filter(link -> target(link).contains(name)).count();
    }
  }

  private static String target(Path link) {
    try {
      return Files.readSymbolicLink(link).toString();
    } catch (IOException closedMeanwhile) {
      return "";
    }
  }
}
