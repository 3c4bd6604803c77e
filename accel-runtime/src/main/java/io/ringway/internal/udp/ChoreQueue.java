package io.ringway.internal.udp;

import io.ringway.internal.waiting.ChoreLock;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** A {@link ChoreLock} whose chores are tasks, each run once and in order. */
final class ChoreQueue implements ChoreLock.Chores {
  final ChoreLock lock = new ChoreLock(this);

  private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();

  void submit(Runnable task) {
    tasks.add(task);
    lock.requestChores();
  }

  @Override
  public void doChores() {
    for (Runnable task = tasks.poll(); task != null; task = tasks.poll()) {
      task.run();
    }
  }
}
