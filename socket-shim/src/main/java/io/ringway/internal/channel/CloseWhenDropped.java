package io.ringway.internal.channel;

import io.ringway.internal.jdk.OwnThreads;
import java.io.Closeable;
import java.io.IOException;
import java.lang.ref.Cleaner;
import java.util.concurrent.ThreadFactory;
import org.jspecify.annotations.Nullable;

/** Cleans up after sockets that a program drops unclosed. Its thread starts on first use. */
public final class CloseWhenDropped {
  private static @Nullable Cleaner cleaner;

  private CloseWhenDropped() {}

  /** Closes {@code resource}, which must not refer to {@code owner}, once that is unreachable. */
  public static void closeAfter(Object owner, Closeable resource) {
    try {
      cleaner().register(owner, new Closing(resource));
    } catch (OutOfMemoryError | SecurityException noThread) {
      // The socket must still open. The next one tries for a thread again.
    }
  }

  private static synchronized Cleaner cleaner() {
    if (cleaner == null) {
      cleaner = Cleaner.create(new OwnThread());
    }
    return cleaner;
  }

  private static final class OwnThread implements ThreadFactory {
    @Override
    public Thread newThread(Runnable task) {
      return OwnThreads.create("ringway-cleaner", task);
    }
  }

  private record Closing(Closeable resource) implements Runnable {
    @Override
    public void run() {
      try {
        resource.close();
      } catch (IOException ignored) {
        // Nobody is left to tell.
      }
    }
  }
}
