package io.ringway.internal.channel;

import io.ringway.internal.boot.StandAside;
import io.ringway.internal.jdk.AgentHandle;
import io.ringway.internal.jdk.JdkInternals;
import io.ringway.internal.jdk.OwnThreads;
import io.ringway.internal.os.DetourLoader;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.WritableByteChannel;
import java.util.Objects;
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
  private static final long DECLINED = -1;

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
    if (!JdkInternals.isCalledByFileTransfer()) {
      odds = Math.min(2 * current, LONGEST_ODDS);
    } else if (wanted.getAndSet(false)) {
      startInstaller();
    }
  }

  private static void startInstaller() {
    try {
      OwnThreads.create("ringway-detour", TransferDetour::install).start();
    } catch (OutOfMemoryError | SecurityException noThread) {
      // The write that noticed the transfer must not fail for this.
    }
  }

  private static void install() {
    Instrumentation instrumentation = Objects.requireNonNull(AgentHandle.instrumentation());
    MethodType type =
        MethodType.methodType(
            long.class, FileChannel.class, long.class, long.class, WritableByteChannel.class);
    try {
      JdkInternals.divertFileTransfers(
          instrumentation,
          DetourLoader.load(),
          MethodHandles.lookup().findStatic(TransferDetour.class, "send", type));
    } catch (IOException | OutOfMemoryError scarce) {
      // The JDK goes on copying, which is slower and just as right.
    } catch (Exception | LinkageError | InternalError e) {
      StandAside.say("FileChannel.transferTo goes on in small steps: " + e);
    }
  }

  @SuppressWarnings("UnusedMethod") // Called through the method handle.
  private static long send(FileChannel file, long position, long count, WritableByteChannel target)
      throws IOException {
    return target instanceof RingwaySocketChannel channel
        ? channel.sendFile(file, position, count)
        : DECLINED;
  }
}
