package io.ringway.internal.os.jnr;

import java.util.logging.Level;
import java.util.logging.Logger;

/**
 * The methods of {@link Logger} that jnr-ffi calls; see {@code os.LoggerSwap}. It starts
 * java.util.logging only for a failure.
 */
public final class LazyLogger {
  private final String name;

  private LazyLogger(String name) {
    this.name = name;
  }

  public static LazyLogger getLogger(String name) {
    return new LazyLogger(name);
  }

  public void log(Level level, String message) {
    Logger.getLogger(name).log(level, message);
  }

  public void log(Level level, String message, Throwable thrown) {
    Logger.getLogger(name).log(level, message, thrown);
  }
}
