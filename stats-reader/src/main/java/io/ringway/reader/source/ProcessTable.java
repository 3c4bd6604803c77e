package io.ringway.reader.source;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.ringway.internal.stats.Proc;
import io.ringway.internal.stats.ProcessInfo;
import io.ringway.internal.stats.parser.SegmentFile;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds a segment's writer among the processes that this reader can see. Good for one reading. */
final class ProcessTable {
  private @Nullable Map<Long, List<Long>> byStartTicks;

  /** Lowest first. */
  static List<Long> pids() {
    String[] names = new File("/proc").list();
    return Stream.of(names == null ? new String[0] : names)
        .filter(name -> Character.isDigit(name.charAt(0)))
        .map(Long::valueOf)
        .sorted()
        .toList();
  }

  static Path folderOf(long pid) {
    return Path.of("/proc", Long.toString(pid));
  }

  /** The pid that the writer has here. A segment can claim any, so the writer must hold it open. */
  OptionalLong writerOf(SegmentFile file, ProcessInfo process) {
    List<Long> candidates = new ArrayList<>();
    if (!process.sharesPidNamespace()) {
      candidates.addAll(startedAt(process.startTicks()));
      candidates.removeIf(pid -> !isAlsoKnownAs(pid, process.pid()));
    } else if (process.isLive()) {
      candidates.add(process.pid());
    }
    candidates.removeIf(pid -> !mayHold(pid, file));
    return candidates.size() == 1 ? OptionalLong.of(candidates.get(0)) : OptionalLong.empty();
  }

  private synchronized List<Long> startedAt(long ticks) {
    if (byStartTicks == null) {
      byStartTicks = new HashMap<>();
      for (long pid : pids()) {
        try {
          long start = Proc.status(Long.toString(pid)).startTicks();
          byStartTicks.computeIfAbsent(start, unused -> new ArrayList<>()).add(pid);
        } catch (IOException ignored) {
          // It has ended.
        }
      }
    }
    return byStartTicks.getOrDefault(ticks, List.of());
  }

  private static boolean isAlsoKnownAs(long pid, long inner) {
    try {
      return Files.readAllLines(folderOf(pid).resolve("status"), ISO_8859_1).stream()
          .filter(line -> line.startsWith("NSpid:"))
          .flatMap(line -> Arrays.stream(line.split("\t")))
          .anyMatch(Long.toString(inner)::equals);
    } catch (IOException ended) {
      return false;
    }
  }

  private static boolean mayHold(long pid, SegmentFile file) {
    try (Stream<Path> descriptors = Files.list(folderOf(pid).resolve("fd"))) {
      for (var each = descriptors.iterator(); each.hasNext(); ) {
        if (isSegment(each.next(), file)) {
          return true;
        }
      }
      return false;
    } catch (AccessDeniedException hidden) {
      return isRunBy(pid, file.status().uid());
    } catch (IOException | UncheckedIOException ended) {
      return false;
    }
  }

  private static boolean isSegment(Path descriptor, SegmentFile file) throws AccessDeniedException {
    try {
      // The name comes first, since a look at any other file could hang with its file system.
      return Files.readSymbolicLink(descriptor).toString().endsWith(".stats")
          && file.status()
              .key()
              .equals(Files.readAttributes(descriptor, BasicFileAttributes.class).fileKey());
    } catch (AccessDeniedException hidden) {
      throw hidden;
    } catch (IOException closed) {
      return false;
    }
  }

  private static boolean isRunBy(long pid, long uid) {
    try {
      Path process = folderOf(pid);
      return !Proc.status(Long.toString(pid)).zombie()
          && Integer.toUnsignedLong((Integer) Files.getAttribute(process, "unix:uid")) == uid;
    } catch (IOException ended) {
      return false;
    }
  }
}
