package io.ringway.internal.boot;

import io.ringway.internal.jdk.JdkInternals;
import java.security.AllPermission;
import java.security.PrivilegedAction;
import org.jspecify.annotations.Nullable;

/** Decides whether Ringway leaves this JVM to the JDK. The decision is final, and is said once. */
public final class StandAside {
  private static volatile boolean decided;

  private StandAside() {}

  /** Looks afresh until it is true, since a program may install a security manager at any time. */
  public static boolean isNeeded() {
    if (!decided) {
      String obstacle = findObstacle();
      if (obstacle != null) {
        because(obstacle);
      }
    }
    return decided;
  }

  static boolean isDecided() {
    return decided;
  }

  /** With Ringway's own permissions, whatever the caller's. */
  @SuppressWarnings("removal")
  public static @Nullable String findObstacle() {
    return java.security.AccessController.doPrivileged(new Search());
  }

  private static final class Search implements PrivilegedAction<@Nullable String> {
    @Override
    public @Nullable String run() {
      return obstacle();
    }
  }

  private static @Nullable String obstacle() {
    if (!isPermitted()) {
      return "the security manager withholds Ringway's permissions."
          + " Grant java.security.AllPermission to ringway.jar.";
    }
    if (!JdkInternals.isReachable()) {
      return "the module jdk.unsupported is not loaded."
          + " Give --add-modules=jdk.unsupported to java, and to jlink if you use it.";
    }
    if (!JdkInternals.hasEpollProvider()) {
      return "this JDK has no epoll provider. Ringway needs an OpenJDK on Linux.";
    }
    return null;
  }

  /** Stands aside for a reason that is one or more whole sentences. */
  public static void because(String reason) {
    if (decide()) {
      say("Nothing is accelerated, because ".concat(reason));
    }
  }

  private static synchronized boolean decide() {
    boolean first = !decided;
    decided = true;
    return first;
  }

  /**
   * Not a logger: starting one this early would fix the log manager before the program chose it.
   */
  public static void say(String line) {
    try {
      System.err.println("ringway: ".concat(line));
    } catch (RuntimeException ignored) {
      // The program has replaced System.err, and must run whatever that does.
    }
  }

  @SuppressWarnings("removal")
  static boolean hasSecurityManager() {
    return System.getSecurityManager() != null;
  }

  /** Ringway makes native calls, so any lesser grant would only look safer than all permissions. */
  @SuppressWarnings("removal")
  private static boolean isPermitted() {
    SecurityManager manager = System.getSecurityManager();
    try {
      if (manager != null) {
        manager.checkPermission(new AllPermission());
      }
      return true;
    } catch (SecurityException withheld) {
      return false;
    }
  }
}
