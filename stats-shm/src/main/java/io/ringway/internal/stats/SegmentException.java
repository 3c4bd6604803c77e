package io.ringway.internal.stats;

import java.io.IOException;

/** A segment that cannot be read. The message is one line that names the cause. */
public final class SegmentException extends IOException {
  private static final long serialVersionUID = 1;

  SegmentException(String cause) {
    super(cause);
  }
}
