package io.ringway.internal.spi;

import java.nio.ByteBuffer;

/** The usual write. */
public interface QuickWriter extends QuickLane {
  /** Takes all of the bytes, or returns false having taken none. */
  boolean tryWrite(ByteBuffer source);
}
