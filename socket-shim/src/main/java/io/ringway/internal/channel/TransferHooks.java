package io.ringway.internal.channel;

import io.ringway.internal.boot.StandAside;
import io.ringway.internal.jdk.AgentHandle;
import io.ringway.internal.jdk.Bridge;
import io.ringway.internal.jdk.Redirect;
import io.ringway.internal.os.ClassFilesLoader;
import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.nio.channels.FileChannel;
import java.nio.channels.WritableByteChannel;
import java.security.ProtectionDomain;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Changes the JDK's file channel. Only a JVM that has the agent can load this class. */
final class TransferHooks {
  private TransferHooks() {}

  static void install() {
    Instrumentation instrumentation = Objects.requireNonNull(AgentHandle.instrumentation());
    try {
      Class<?> fileChannel = Class.forName(TransferDetour.FILE_CHANNEL);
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
          ? bridge.redirect(
              classFile, List.of(Redirect.of(TransferDetour.COPY_LOOP, "send")), method -> false)
          : null;
    }
  }
}
