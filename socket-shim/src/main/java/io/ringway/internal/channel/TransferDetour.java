package io.ringway.internal.channel;

import io.ringway.internal.jdk.AgentHandle;
import io.ringway.internal.jdk.OwnThreads;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Brings {@link FileChannel#transferTo} to {@link RingwaySocketChannel#sendFile}. Left alone, the
 * JDK copies into our channels in small steps. Changing that is too costly to do in every process,
 * so it waits until such a step has been seen.
 */
final class TransferDetour {
  /** What the JDK copies at a time, through a heap buffer of just that size. */
  static final int JDK_STEP_BYTES = 8192;

  private static final int LONGEST_ODDS = 4096;
  static final String FILE_CHANNEL = "sun.nio.ch.FileChannelImpl";
  static final String COPY_LOOP = "transferToArbitraryChannel";

  private static final AtomicBoolean wanted =
      new AtomicBoolean(AgentHandle.instrumentation() != null);

  /** One suspect in so many has its stack searched. A lost update does no harm. */
  private static int odds = 1;

  private TransferDetour() {}

  /** Many programs write from such buffers themselves, so each false alarm halves the searches. */
  static void suspect(ByteBuffer source) {
    int current = odds;
    boolean likeAStep = source.hasArray() && source.capacity() == JDK_STEP_BYTES;
    if (!wanted.get() || !likeAStep || ThreadLocalRandom.current().nextInt(current) != 0) {
      return;
    }
    if (!isCalledByCopyLoop()) {
      odds = Math.min(2 * current, LONGEST_ODDS);
    } else if (wanted.getAndSet(false)) {
      startInstaller();
    }
  }

  private static void startInstaller() {
    try {
      OwnThreads.create("ringway-detour", TransferHooks::install).start();
    } catch (OutOfMemoryError | SecurityException noThread) {
      // The write that noticed the transfer must not fail for this.
    }
  }

  /** Not a StackWalker, whose first use would hold up a write for milliseconds. */
  private static boolean isCalledByCopyLoop() {
    for (StackTraceElement frame : new Throwable().getStackTrace()) {
      if (frame.getMethodName().equals(COPY_LOOP) && frame.getClassName().equals(FILE_CHANNEL)) {
        return true;
      }
    }
    return false;
  }
}
