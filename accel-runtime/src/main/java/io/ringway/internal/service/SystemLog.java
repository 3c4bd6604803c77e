package io.ringway.internal.service;

import java.lang.System.Logger.Level;

/** Logs through System.Logger, which is looked up late: the program may yet choose its back end. */
final class SystemLog {
  private static final String NAME = "io.ringway";

  /** False if the back end failed, which must stop neither the program nor the service thread. */
  boolean warn(String message) {
    try {
      System.getLogger(NAME).log(Level.WARNING, message);
      return true;
    } catch (RuntimeException | Error brokenBackEnd) {
      return false;
    }
  }
}
