package io.ringway.internal.service;

import io.ringway.internal.trace.Output;

/**
 * Keeps System.Logger and System.err, which may write to the very channel in use, out of data
 * paths.
 */
record TraceOutput(Log log, ServiceLoop loop) implements Output {
  @Override
  public void warn(String message) {
    if (log.usesSystemLogger()) {
      loop.execute(() -> log.warn(message));
    } else {
      log.direct(message);
    }
  }

  @Override
  public void trace(String line) {
    log.direct(line);
  }
}
