package io.ringway.internal.channel;

import io.ringway.internal.boot.StandAside;
import io.ringway.internal.jdk.AgentHandle;
import io.ringway.internal.jdk.Bridge;
import io.ringway.internal.jdk.OwnThreads;
import io.ringway.internal.jdk.Redirect;
import io.ringway.internal.os.ClassFilesLoader;
import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.WritableByteChannel;
import java.security.ProtectionDomain;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Brings {@link FileChannel#transferTo} to {@link RingwaySocketChannel#sendFile}. Left alone, the
 * JDK copies into our channels in small steps. Changing that is too costly to do in every process,
 * so it waits until such a step has been seen.
 */
final class TransferDetour {
  /** What the JDK copies at a time, through a heap buffer of just that size. */
  static final int JDK_STEP_BYTES = 8192;

  private static final int LONGEST_ODDS = 4096;
  private static final String FILE_CHANNEL = "sun.nio.ch.FileChannelImpl";
  private static final String COPY_LOOP = "transferToArbitraryChannel";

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
      OwnThreads.create("ringway-detour", TransferDetour::install).start();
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

  private static void install() {
    Instrumentation instrumentation = Objects.requireNonNull(AgentHandle.instrumentation());
    try {
      Class<?> fileChannel = Class.forName(FILE_CHANNEL);
      // It stays registered, or the next retransformation, such as Flight Recorder's, would undo
      // it.
      instrumentation.addTransformer(
          new Change(fileChannel, new Bridge(ClassFilesLoader.load(), MethodHandles.lookup())),
          true);
      instrumentation.retransformClasses(fileChannel);
    } catch (IOException | OutOfMemoryError scarce) {
      // The JDK goes on copying, which is slower and just as right.
    } catch (Exception | LinkageError | InternalError e) {
      StandAside.say("FileChannel.transferTo goes on in small steps: " + e);
    }
  }

  /** The hook. By now the arguments are checked, and the count is cut to the size of the file. */
  static long send(
      Object file, long position, long count, WritableByteChannel target, MethodHandle copyLoop)
      throws Throwable {
    return target instanceof RingwaySocketChannel channel
        ? channel.sendFile((FileChannel) file, position, count)
        : (long) copyLoop.invoke(file, position, count, target);
  }

  private record Change(Class<?> fileChannel, Bridge bridge) implements ClassFileTransformer {
    /** If this throws, as it does at a class of another shape, the JVM keeps the class as it is. */
    @Override
    public byte @Nullable [] transform(
        @Nullable ClassLoader loader,
        @Nullable String name,
        @Nullable Class<?> redefined,
        @Nullable ProtectionDomain domain,
        byte[] classFile) {
      return redefined == fileChannel
          ? bridge.redirect(classFile, List.of(Redirect.of(COPY_LOOP, "send")), method -> false)
          : null;
    }
  }
}
