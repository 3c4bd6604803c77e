package io.ringway.conformance.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;

/** A call made on a thread of its own. */
public final class Background<T> {
  private static final int SAMPLES_ASLEEP = 3;

  private final FutureTask<T> task;
  private final Thread thread;
  private final CompletableFuture<Path> kernelState = new CompletableFuture<>();

  /** A call with no result. */
  public interface Action {
    void run() throws Exception;
  }

  private Background(Callable<T> call) {
    task =
        new FutureTask<>(
            () -> {
              kernelState.complete(Path.of("/proc/thread-self/status").toRealPath());
              return call.call();
            });
    thread = new Thread(task, "background");
    thread.setDaemon(true);
  }

  public static <T> Background<T> call(Callable<T> call) {
    Background<T> background = new Background<>(call);
    background.thread.start();
    return background;
  }

  public static Background<Void> run(Action action) {
    return call(
        () -> {
          action.run();
          return null;
        });
  }

  /** Starts a call that has to block, and returns once it has gone to sleep. */
  public static <T> Background<T> blockedIn(Callable<T> call) throws Exception {
    Background<T> background = call(call);
    AtomicInteger streak = new AtomicInteger();
    Await.until(
        "the call blocks",
        () -> {
          if (background.isDone()) {
            throw new AssertionError("the call did not block, but gave " + background.result());
          }
          streak.set(background.isAsleep() ? streak.get() + 1 : 0);
          return streak.get() == SAMPLES_ASLEEP;
        });
    return background;
  }

  public Thread thread() {
    return thread;
  }

  public boolean isDone() {
    return task.isDone();
  }

  /** Waits for the call, and returns or throws what it did. */
  public T result() throws Exception {
    try {
      return task.get(Await.PATIENCE.toSeconds(), TimeUnit.SECONDS);
    } catch (ExecutionException e) {
      throw e.getCause() instanceof Exception cause ? cause : e;
    } catch (TimeoutException e) {
      e.setStackTrace(thread.getStackTrace());
      throw new AssertionError("the call is stuck", e);
    }
  }

  /** Java calls a thread in a system call runnable, so the kernel has to be asked. */
  private boolean isAsleep() throws Exception {
    StackTraceElement[] stack = thread.getStackTrace();
    if (!kernelState.isDone() || stack.length == 0 || !stack[0].isNativeMethod()) {
      return false;
    }
    try {
      return Files.readString(kernelState.get()).contains("State:\tS");
    } catch (IOException threadEnded) {
      return false;
    }
  }
}
