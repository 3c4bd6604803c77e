package io.ringway.conformance.faults;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** What a process holds of the kernel's, as /proc shows it. */
record Footprint(long pid) {
  long descriptors() throws IOException {
    try (Stream<Path> open = Files.list(file("fd"))) {
      return open.count();
    }
  }

  long mappings() throws IOException {
    return Files.readAllLines(file("maps")).size();
  }

  boolean maps(String name) throws IOException {
    return Files.readString(file("maps")).contains(name);
  }

  long residentBytes() throws IOException {
    return statusBytes("VmRSS:");
  }

  long sharedResidentBytes() throws IOException {
    return statusBytes("RssShmem:");
  }

  /** Whether anyone in the process's network namespace holds a rendezvous name with this port. */
  boolean seesRendezvousFor(int port) throws IOException {
    return Files.readAllLines(file("net/unix")).stream()
        .anyMatch(line -> line.matches(".*@ringway/.*:" + port + "(-.*)?"));
  }

  private long statusBytes(String field) throws IOException {
    return Files.readAllLines(file("status")).stream()
        .filter(line -> line.startsWith(field))
        .mapToLong(line -> 1024 * Long.parseLong(line.replaceAll("\\D", "")))
        .sum();
  }

  private Path file(String name) {
    return Path.of("/proc", Long.toString(pid), name);
  }
}
