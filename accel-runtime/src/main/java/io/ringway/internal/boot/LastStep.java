package io.ringway.internal.boot;

import io.ringway.internal.jdk.AfterShutdownHooks;
import io.ringway.internal.jdk.OwnThreads;
import io.ringway.internal.service.Log;

/**
 * Work for the very end of the process. The program's shutdown hooks may still receive, so nothing
 * is a drop until they have ended.
 */
abstract class LastStep implements Runnable {
  private final String threadName;

  LastStep(String threadName) {
    this.threadName = threadName;
  }

  /** Runs beside the program's hooks only on a JDK that offers no later moment. */
  abstract void finish(boolean hooksHaveEnded);

  /** False if the process is exiting already. */
  final boolean schedule() {
    try {
      Runtime.getRuntime().addShutdownHook(OwnThreads.create(threadName, this));
      return true;
    } catch (IllegalStateException alreadyExiting) {
      return false;
    }
  }

  /** A hook asks for the later moment, since asking is too slow for the program's start. */
  @Override
  public final void run() {
    if (!AfterShutdownHooks.add(threadName, () -> finish(true))) {
      finish(false);
    }
  }

  /** False if it failed. The program's handler of uncaught exceptions must not hear of that. */
  static boolean say(Log log, String text, boolean hooksHaveStarted) {
    try {
      log.report(text, hooksHaveStarted);
      return true;
    } catch (RuntimeException | Error brokenStream) {
      return false;
    }
  }
}
