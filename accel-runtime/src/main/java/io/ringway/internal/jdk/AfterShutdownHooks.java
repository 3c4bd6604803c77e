package io.ringway.internal.jdk;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** Shares the JVM's one step after the program's shutdown hooks among all that need it. */
public final class AfterShutdownHooks {
  private static final Queue<Thread> steps = new ConcurrentLinkedQueue<>();

  /** Made on first use, which a security manager may refuse. */
  private static volatile @Nullable Thread noHook;

  private static boolean installed;

  private AfterShutdownHooks() {}

  /**
   * Runs the task once the hooks have ended, after the tasks that were added before it. It gets a
   * thread of its own, since the exiting one may be interrupted. A hook may call this. False if
   * this JDK has no such step.
   */
  public static synchronized boolean add(String threadName, Runnable task) {
    installed = installed || JdkInternals.runAfterShutdownHooks(AfterShutdownHooks::runSteps);
    return installed && steps.add(OwnThreads.create(threadName, task));
  }

  /** Whether the JVM has started the shutdown hooks, of which ours need not be the first. */
  public static boolean hasExitBegun() {
    try {
      Thread absent = noHook;
      if (absent == null) {
        absent = OwnThreads.create("ringway-no-hook", () -> {});
        noHook = absent;
      }
      Runtime.getRuntime().removeShutdownHook(absent);
      return false;
    } catch (IllegalStateException exiting) {
      return true;
    } catch (SecurityException notAllowedToAsk) {
      return false;
    }
  }

  private static void runSteps() {
    for (Thread step = steps.poll(); step != null; step = steps.poll()) {
      OwnThreads.runToEnd(step, OwnThreads.FOREVER);
    }
  }
}
