package io.ringway.benchmarks.suite.pair;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Reads /proc, which lets the suite watch its children without their help. */
public final class Proc {
  private static final Path ROOT = Path.of("/proc");
  private static final String SOCKET = "socket:[";

  private Proc() {}

  /** A process's counters at one moment. */
  record Reading(Map<String, String> io, Map<Path, Long> cpuNanosByThread, long sharedBytes) {
    Usage since(Reading earlier) {
      long cpuNanos = 0;
      for (Map.Entry<Path, Long> thread : cpuNanosByThread.entrySet()) {
        cpuNanos += thread.getValue() - earlier.cpuNanosByThread.getOrDefault(thread.getKey(), 0L);
      }
      return new Usage(
          growth("wchar", earlier),
          growth("syscw", earlier),
          growth("syscr", earlier),
          cpuNanos,
          sharedBytes);
    }

    private long growth(String counter, Reading earlier) {
      return number(io, counter) - number(earlier.io, counter);
    }
  }

  static Reading read(long pid) throws IOException {
    Path process = ROOT.resolve(Long.toString(pid));
    Map<Path, Long> cpuNanos = cpuNanosByThread(process, "");
    long sharedKib = number(fields(process.resolve("status")), "RssShmem");
    return new Reading(fields(process.resolve("io")), cpuNanos, sharedKib << 10);
  }

  /** The processor time that a JVM's compiler threads have used. */
  static long compilerNanos(long pid) throws IOException {
    return cpuNanosByThread(ROOT.resolve(Long.toString(pid)), " Compiler").values().stream()
        .mapToLong(Long::longValue)
        .sum();
  }

  private static Map<Path, Long> cpuNanosByThread(Path process, String inName) throws IOException {
    Map<Path, Long> cpuNanos = new HashMap<>();
    try (Stream<Path> threads = Files.list(process.resolve("task"))) {
      for (Path thread : threads.toList()) {
        try {
          if (inName.isEmpty() || Files.readString(thread.resolve("comm")).contains(inName)) {
            cpuNanos.put(thread, firstNumber(Files.readString(thread.resolve("schedstat"))));
          }
        } catch (IOException e) {
          if (Files.exists(thread)) {
            throw e;
          }
        }
      }
    }
    return cpuNanos;
  }

  static Set<Long> socketInodes(long pid) throws IOException {
    Set<Long> inodes = new HashSet<>();
    try (Stream<Path> descriptors = Files.list(ROOT.resolve(pid + "/fd"))) {
      for (Path descriptor : descriptors.toList()) {
        try {
          String target = Files.readSymbolicLink(descriptor).toString();
          if (target.startsWith(SOCKET)) {
            inodes.add(firstNumber(target.substring(SOCKET.length())));
          }
        } catch (NoSuchFileException closedMeanwhile) {
          // The JVM opens files for a moment, such as those of its control group.
        }
      }
    }
    return inodes;
  }

  static long udpDatagramsSent() throws IOException {
    List<List<String>> namesAndValues =
        Files.readAllLines(ROOT.resolve("net/snmp")).stream()
            .filter(line -> line.startsWith("Udp:"))
            .map(line -> List.of(line.split(" ", -1)))
            .toList();
    return Long.parseLong(namesAndValues.get(1).get(namesAndValues.get(0).indexOf("OutDatagrams")));
  }

  static long firstAllowedCore() throws IOException {
    return number(fields(ROOT.resolve("self/status")), "Cpus_allowed_list");
  }

  public static String processorName() throws IOException {
    return fields(ROOT.resolve("cpuinfo"))
        .getOrDefault("model name", System.getProperty("os.arch"));
  }

  public static long memoryBytes() throws IOException {
    return number(fields(ROOT.resolve("meminfo")), "MemTotal") << 10;
  }

  private static Map<String, String> fields(Path file) throws IOException {
    Map<String, String> fields = new HashMap<>();
    for (String line : Files.readAllLines(file)) {
      String[] nameAndValue = line.split(":", 2);
      if (nameAndValue.length == 2) {
        fields.put(nameAndValue[0].strip(), nameAndValue[1].strip());
      }
    }
    return fields;
  }

  private static long number(Map<String, String> fields, String name) {
    return firstNumber(requireNonNull(fields.get(name), name));
  }

  private static long firstNumber(String text) {
    return Long.parseLong(text.split("\\D", 2)[0]);
  }
}
