package io.ringway.internal.service;

import io.ringway.internal.jdk.OwnThreads;
import io.ringway.internal.os.Linux;
import io.ringway.internal.os.Poller;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The process's one service thread: tasks, timers and descriptors. It loads no native code until a
 * device asks for {@link #linux}. Any thread may call {@link #execute} and {@link #soon}; once it
 * has started, the rest is for its tasks.
 */
public final class ServiceLoop {
  private static final int TASKS_PER_TURN = 256;
  private static final long TICK_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final long BEAT_NANOS = TimeUnit.MILLISECONDS.toNanos(200);
  private static final long REST_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

  private static final long SOON_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

  /** How late the first of those tasks may be, so that many share one wake-up. */
  private static final long SOON_SLACK_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

  private record Timer(long dueNanos, Runnable task) implements Comparable<Timer> {
    @Override
    public int compareTo(Timer other) {
      return Long.signum(dueNanos - other.dueNanos);
    }
  }

  private record Epoll(Linux linux, Poller poller, int wakeFd) {}

  private final Log log;
  private final Thread thread;
  private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
  private final Queue<Timer> unhurried = new ConcurrentLinkedQueue<>();
  private final AtomicBoolean asleep = new AtomicBoolean();
  private final PriorityQueue<Timer> timers = new PriorityQueue<>();
  private final List<Runnable> everySecond = new ArrayList<>();
  private final Map<Integer, Runnable> handlers = new HashMap<>();
  private final int[] readyFds = new int[64];
  private volatile @Nullable Epoll epoll;
  private volatile boolean wakesSoon;

  // Not a timer, since setting one again needs room in the heap.
  private long nextTickNanos = System.nanoTime() + TICK_NANOS;
  private long nextBeatNanos;
  private @Nullable Runnable beat;

  private boolean failedSinceTick;
  private boolean failedBeforeTick;
  private boolean needsRest;

  public ServiceLoop(Log log) {
    this.log = log;
    thread = OwnThreads.create("ringway-service", new Life());
  }

  public void start() {
    thread.start();
  }

  public void execute(Runnable task) {
    tasks.add(task);
    wake();
  }

  /**
   * Runs the task in 20 to 30 ms. A connection that lasts less than a millisecond cannot afford to
   * wake this thread, which would also take the core of one of its ends.
   */
  public void soon(Runnable task) {
    unhurried.add(new Timer(System.nanoTime() + SOON_NANOS, task));
    if (!wakesSoon) {
      wake();
    }
  }

  private void wake() {
    if (asleep.getAndSet(false)) {
      Epoll current = epoll;
      if (current == null) {
        LockSupport.unpark(thread);
      } else {
        current.linux.signalEventFd(current.wakeFd);
      }
    }
  }

  public void after(long millis, Runnable task) {
    timers.add(new Timer(System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis), task));
  }

  public void everySecond(Runnable task) {
    everySecond.add(task);
  }

  /** Runs one task five times a second. Each time wakes this thread, so there is no second one. */
  public void onEachBeat(Runnable task) {
    beat = task;
    nextBeatNanos = System.nanoTime();
  }

  /**
   * For a task that runs every second: whether some task has failed half-way since the last time,
   * as any may in a full heap. It may have been carrying a wake-up, which must then be repeated.
   */
  public boolean mayHaveLostWork() {
    return failedBeforeTick;
  }

  /** Loads the native bindings if need be. Descriptors can be watched from then on. */
  public Linux linux() throws IOException {
    Epoll current = epoll;
    if (current == null) {
      current = openEpoll(Linux.load());
      epoll = current;
    }
    return current.linux;
  }

  /** Runs the handler whenever the descriptor is ready, and perhaps once when it is not. */
  public void watch(int fd, Runnable handler) throws IOException {
    poller().add(fd);
    handlers.put(fd, handler);
  }

  /**
   * Runs the handler once a socket of the program's fails or has ended both ways, and perhaps once
   * before. The program may close it at any time, and the kernel then forgets the watch.
   *
   * @param isOpen whether the descriptor is still that socket's
   */
  public void watchHangUp(int fd, BooleanSupplier isOpen, Runnable handler) throws IOException {
    poller().addForHangUp(fd);
    if (isOpen.getAsBoolean()) {
      handlers.put(fd, handler);
    } else {
      poller().remove(fd);
    }
  }

  /** For a handler of {@link #watchHangUp}, whose descriptor may have a new use by now. */
  public void forget(int fd, Runnable handler) {
    handlers.remove(fd, handler);
  }

  public void watchWritable(int fd, boolean watch) throws IOException {
    poller().watchWritable(fd, watch);
  }

  /** Comes before the descriptor is closed. */
  public void unwatch(int fd) {
    handlers.remove(fd);
    poller().remove(fd);
  }

  private Poller poller() {
    return Objects.requireNonNull(epoll).poller;
  }

  private Epoll openEpoll(Linux linux) throws IOException {
    int wakeFd = linux.createEventFd();
    Poller poller = null;
    try {
      poller = linux.createPoller();
      poller.add(wakeFd);
    } catch (IOException e) {
      if (poller != null) {
        poller.close();
      }
      linux.close(wakeFd);
      throw e;
    }
    handlers.put(wakeFd, () -> linux.drainEventFd(wakeFd));
    return new Epoll(linux, poller, wakeFd);
  }

  private void tick() {
    nextTickNanos = System.nanoTime() + TICK_NANOS;
    failedBeforeTick = failedSinceTick;
    failedSinceTick = false;
    for (int i = 0; i < everySecond.size(); i++) {
      runGuarded(everySecond.get(i));
    }
  }

  private long nanosUntilDue() {
    Timer first = timers.peek();
    long now = System.nanoTime();
    long nanos = Math.min(nextTickNanos - now, first == null ? TICK_NANOS : first.dueNanos - now);
    if (beat != null) {
      nanos = Math.min(nanos, nextBeatNanos - now);
    }
    wakesSoon = false; // Before the look, so that a task that it misses brings its own wake-up.
    Timer oldest = unhurried.peek();
    if (oldest == null) {
      return nanos;
    }
    wakesSoon = true;
    return Math.min(nanos, oldest.dueNanos + SOON_SLACK_NANOS - now);
  }

  private void runDue(Queue<Timer> queue) {
    while (!queue.isEmpty() && queue.element().dueNanos - System.nanoTime() <= 0) {
      runGuarded(queue.remove().task);
    }
  }

  private void turn() throws IOException {
    for (int i = 0; i < TASKS_PER_TURN && !tasks.isEmpty(); i++) {
      runGuarded(tasks.remove());
    }
    runDue(timers);
    runDue(unhurried);
    if (beat != null && nextBeatNanos - System.nanoTime() <= 0) {
      nextBeatNanos = System.nanoTime() + BEAT_NANOS;
      runGuarded(beat);
    }
    if (nextTickNanos - System.nanoTime() <= 0) {
      tick();
    }
    // A program that interrupts every thread must not turn this one's sleep into a spin.
    boolean unused = Thread.interrupted();
    asleep.set(true);
    long nanos = tasks.isEmpty() ? nanosUntilDue() : 0;
    Epoll current = epoll;
    if (current == null) {
      LockSupport.parkNanos(nanos);
      asleep.set(false);
      return;
    }
    int ready = current.poller.await(readyFds, nanos <= 0 ? 0 : (int) (nanos / 1_000_000) + 1);
    asleep.set(false);
    for (int i = 0; i < ready; i++) {
      Runnable handler = handlers.get(readyFds[i]);
      if (handler != null) {
        runGuarded(handler);
      }
    }
  }

  /** Every link of the process depends on this thread, so one task's failure must not end it. */
  private void runGuarded(Runnable task) {
    try {
      task.run();
    } catch (OutOfMemoryError e) {
      failedSinceTick = true;
      needsRest = true; // A descriptor that is still ready would otherwise bring it back at once.
    } catch (RuntimeException | Error e) {
      failedSinceTick = true;
      StackTraceElement[] trace = e.getStackTrace();
      log.warn("a service task failed: " + e + (trace.length == 0 ? "" : " at " + trace[0]));
    }
  }

  private final class Life implements Runnable {
    @Override
    public void run() {
      while (true) {
        try {
          if (needsRest) {
            needsRest = false;
            LockSupport.parkNanos(REST_NANOS);
          }
          turn();
        } catch (Throwable anything) {
          // No call is made here: in a full heap, even linking one can fail.
          failedSinceTick = true;
          needsRest = true;
        }
      }
    }
  }
}
