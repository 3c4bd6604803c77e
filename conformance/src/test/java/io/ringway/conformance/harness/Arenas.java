package io.ringway.conformance.harness;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The arenas that a process shares with its peers, as /proc shows them. The offsets are written out
 * here and not taken from the product, so that a change of the layout shows in the tests.
 */
public record Arenas(long pid) {
  public static final String NAME = "ringway-arena";
  public static final int SLOTS = 65_536;
  public static final int READY_QUEUES_BYTES = 1024 * (384 + 2048 * Long.BYTES);
  public static final int OFFER_TABLES = 2 * READY_QUEUES_BYTES;
  public static final int BASE_BYTES = OFFER_TABLES + 2 * 512 * 64 + SLOTS * Long.BYTES;
  public static final int PAGE_BYTES = 4096;
  public static final int FIRST_SEGMENT_SLOTS = 32;

  /** The base and seven segments. */
  public static final int MOST_MAPPINGS_PER_PEER = 8;

  private static final int CANARY = 144;
  private static final long CANARY_VALUE = 0x52696E67776179L;

  /** One mapping, of the part of an arena's file that starts at the offset. */
  public record Region(long address, long bytes, long offset) {}

  /** The addresses of a link's page and of the extents of its two lanes, which have one shape. */
  public record LinkMemory(long page, List<Long> extents) {}

  public static Arenas own() {
    return new Arenas(ProcessHandle.current().pid());
  }

  public List<Region> mappings() throws IOException {
    List<Region> regions = new ArrayList<>();
    for (String line : Files.readAllLines(file("maps"))) {
      if (line.contains("memfd:" + NAME)) {
        String[] fields = line.split("[- ]", 3);
        long start = Long.parseLong(fields[0], 16);
        long offset = Long.parseLong(line.split(" ", -1)[2], 16);
        regions.add(new Region(start, Long.parseLong(fields[1], 16) - start, offset));
      }
    }
    return regions;
  }

  /** The address of each arena's base. */
  public List<Long> bases() throws IOException {
    return mappings().stream().filter(region -> region.offset == 0).map(Region::address).toList();
  }

  /** The links in the first segment of each arena. Looking makes that segment's pages resident. */
  public List<LinkMemory> links() throws IOException {
    List<LinkMemory> links = new ArrayList<>();
    try (RandomAccessFile memory = new RandomAccessFile(file("mem").toFile(), "r")) {
      for (Region region : mappings()) {
        // The kernel shows the base and the segment as one mapping if they happen to be adjacent.
        long bytes = region.offset + region.bytes - BASE_BYTES;
        if (region.offset > BASE_BYTES || bytes <= 0) {
          continue;
        }
        long pages = region.address + BASE_BYTES - region.offset;
        long extentBytes = (bytes / FIRST_SEGMENT_SLOTS - PAGE_BYTES) / 2;
        for (long slot = 0; slot < FIRST_SEGMENT_SLOTS; slot++) {
          long page = pages + slot * PAGE_BYTES;
          long extent = pages + FIRST_SEGMENT_SLOTS * PAGE_BYTES + 2 * slot * extentBytes;
          memory.seek(page + CANARY);
          if (Long.reverseBytes(memory.readLong()) == CANARY_VALUE) {
            links.add(new LinkMemory(page, List.of(extent, extent + extentBytes)));
          }
        }
      }
    }
    return links;
  }

  /** The memory that the arenas of live peers take, whichever process has touched it. */
  public long allocatedBytes() throws IOException {
    long bytes = 0;
    try (Stream<Path> descriptors = Files.list(file("fd"))) {
      for (Path descriptor : descriptors.toList()) {
        if (isArena(descriptor)) {
          bytes += 512 * Long.parseLong(Command.run("stat", "-Lc%b", descriptor.toString()));
        }
      }
    }
    return bytes;
  }

  private static boolean isArena(Path descriptor) throws IOException {
    try {
      return Files.readSymbolicLink(descriptor).toString().contains("memfd:" + NAME);
    } catch (NoSuchFileException closedMeanwhile) {
      return false;
    }
  }

  private Path file(String name) {
    return Path.of("/proc", Long.toString(pid), name);
  }
}
