package io.ringway.internal.stats.writer;

import io.ringway.internal.stats.ProcessInfo;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;

/** Gives the parser's tests real segments to read, without making the writer's insides public. */
public final class Segments {
  private Segments() {}

  /** Writes an empty segment, and returns its memory. */
  public static ByteBuffer write(Path file, ProcessInfo process, int socketSlots)
      throws IOException {
    Segment segment = Segment.inFile(file, process, socketSlots, Runnable::run);
    segment.closeFile();
    return segment.memory;
  }

  /** Where the writer keeps the directory entry of a region. */
  public static int entry(int regionType) {
    return Segment.entry(regionType);
  }
}
