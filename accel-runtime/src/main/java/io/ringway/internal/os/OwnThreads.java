package io.ringway.internal.os;

import java.security.PrivilegedAction;

/**
 * Makes every thread and shutdown hook of Ringway's. A plain {@code new Thread} inherits its
 * maker's group, context class loader, access context and thread locals. The maker is whichever
 * part of the program opened the first channel, and could then never be unloaded.
 */
public final class OwnThreads {
  private OwnThreads() {}

  /** A daemon thread that has not been started. */
  @SuppressWarnings("removal") // On JDK 17 and 21 nothing else cuts off the access context.
  public static Thread create(String name, Runnable task) {
    return java.security.AccessController.doPrivileged(new Creation(name, task));
  }

  private record Creation(String name, Runnable task) implements PrivilegedAction<Thread> {
    @Override
    @SuppressWarnings("ThreadPriorityCheck") // The maker's priority is inherited too.
    public Thread run() {
      ThreadGroup root = Thread.currentThread().getThreadGroup();
      while (root.getParent() != null) {
        root = root.getParent();
      }
      Thread thread = new Thread(root, task, name, 0, false);
      thread.setDaemon(true);
      thread.setPriority(Thread.NORM_PRIORITY);
      thread.setContextClassLoader(null);
      return thread;
    }
  }
}
