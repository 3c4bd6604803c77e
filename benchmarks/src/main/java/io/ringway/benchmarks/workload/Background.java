package io.ringway.benchmarks.workload;

import java.nio.channels.ClosedChannelException;
import java.nio.channels.ClosedSelectorException;

/** Starts the threads of servers. */
public final class Background {
  /** Work that may fail. */
  public interface Task {
    void run() throws Exception;
  }

  private Background() {}

  /** Runs a task on a daemon thread; closing its channel or selector is the way to end it. */
  public static void start(String name, Task task) {
    Thread thread =
        new Thread(
            () -> {
              try {
                task.run();
              } catch (ClosedChannelException | ClosedSelectorException stopped) {
                // The task was told to end.
              } catch (Exception e) {
                throw new IllegalStateException(name + " failed: " + e, e);
              }
            },
            name);
    thread.setDaemon(true);
    thread.start();
  }
}
