package io.ringway.internal.service;

import java.lang.System.Logger.Level;

/** Logs through System.Logger, which is looked up late: its back end may itself open channels. */
final class SystemLog {
  private static final String NAME = "io.ringway";

  void warn(String message) {
    System.getLogger(NAME).log(Level.WARNING, message);
  }

  /**
   * Returns false if the text may not have been logged. java.util.logging drops its handlers in a
   * shutdown hook that races with ours, so nothing given to it at exit is sure to appear.
   */
  boolean warnAtExit(String text) {
    System.Logger logger = System.getLogger(NAME);
    if ("java.logging".equals(logger.getClass().getModule().getName())) {
      return false;
    }
    logger.log(Level.WARNING, text);
    return true;
  }
}
