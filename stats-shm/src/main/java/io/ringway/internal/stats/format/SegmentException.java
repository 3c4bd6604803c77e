package io.ringway.internal.stats.format;

import java.io.IOException;

/** A segment that cannot be read. The message is one line that names the cause. */
public final class SegmentException extends IOException {
  private static final long serialVersionUID = 1;

  public SegmentException(String cause) {
    super(cause);
  }
}
