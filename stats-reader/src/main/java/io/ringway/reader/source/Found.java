package io.ringway.reader.source;

import io.ringway.internal.stats.ProcessInfo;
import io.ringway.internal.stats.format.SegmentException;
import io.ringway.internal.stats.parser.SegmentFile;
import io.ringway.internal.stats.parser.Snapshot;
import io.ringway.internal.stats.unseen.Survey;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** A segment, and its process as it was when the segment was found. */
public record Found(SegmentFile file, ProcessInfo process, boolean live) {
  public static Found of(SegmentFile file) throws SegmentException {
    ProcessInfo process = file.process();
    return new Found(file, process, process.isLive());
  }

  public Snapshot read() throws Failure {
    try {
      return file.read();
    } catch (SegmentException e) {
      throw new Failure(file.path(), e);
    }
  }

  /** Asks the kernel about the process's TCP connections that Ringway does not carry. */
  public Survey survey() {
    if (!live) {
      return Survey.impossible("the process has ended");
    }
    if (!process.sharesPidNamespace()) {
      return Survey.impossible("the process is in another pid namespace; run ringway-stats there");
    }
    Path folder = Path.of("/proc", Long.toString(process.pid()));
    return isCopy(folder)
        ? Survey.impossible("this file is not the one that the process writes to")
        : Survey.of(folder, file::carried, new NativeDiag(folder));
  }

  /** A copy lacks the connections that Ringway has taken on since it was made. */
  private boolean isCopy(Path folder) {
    try (Stream<Path> descriptors = Files.list(folder.resolve("fd"))) {
      return descriptors.noneMatch(this::isSegment);
    } catch (IOException | UncheckedIOException hidden) {
      return false; // The survey fails too, and names the cause.
    }
  }

  private boolean isSegment(Path descriptor) {
    try {
      // The name comes first, since a look at any other file could hang with its file system.
      return Files.readSymbolicLink(descriptor).toString().endsWith(".stats")
          && Files.isSameFile(descriptor, file.path());
    } catch (IOException closed) {
      return false;
    }
  }

  /** As {@link #read}, with those connections among the reasons and in the traffic. */
  public Snapshot readWithUnseen() throws Failure {
    return read().plus(survey().reasons());
  }

  public Found refresh() throws Failure {
    try {
      return of(file);
    } catch (SegmentException e) {
      throw new Failure(file.path(), e);
    }
  }

  public String state() {
    return live ? "live" : "dead";
  }

  public String title() {
    return "pid " + process.pid() + " (" + process.name() + ")";
  }
}
