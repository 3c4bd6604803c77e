package io.ringway.benchmarks.workload;

import java.nio.channels.ClosedChannelException;
import java.nio.channels.ClosedSelectorException;
import java.util.concurrent.ThreadFactory;

/** Starts the threads of servers. */
public final class Background {
  /** Work that may fail. */
  public interface Task {
    void run() throws Exception;
  }

  private Background() {}

  /** Runs a task on a daemon thread; closing its channel or selector is the way to end it. */
  public static void start(String name, Task task) {
    start(Thread::new, name, task);
  }

  public static void start(ThreadFactory threads, String name, Task task) {
    Thread thread =
        threads.newThread(
            () -> {
              try {
                task.run();
              } catch (ClosedChannelException | ClosedSelectorException stopped) {
                // The task was told to end.
              } catch (Exception e) {
                throw new IllegalStateException(name + " failed: " + e, e);
              }
            });
    thread.setName(name);
    thread.setDaemon(true);
    thread.start();
  }
}
