package io.ringway.reader.source;

import io.ringway.internal.stats.ProcessInfo;
import io.ringway.internal.stats.format.SegmentException;
import io.ringway.internal.stats.parser.SegmentFile;
import io.ringway.internal.stats.parser.Snapshot;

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
