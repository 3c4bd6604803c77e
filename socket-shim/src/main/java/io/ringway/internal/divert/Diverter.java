package io.ringway.internal.divert;

import io.ringway.internal.boot.Boot;
import io.ringway.internal.boot.StandAside;
import io.ringway.internal.jdk.JdkInternals;
import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.PrivilegedAction;
import java.security.ProtectionDomain;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Diverts each class as it loads. The JVM shows it every class, so for all others it must cost next
 * to nothing and load nothing.
 */
public final class Diverter implements ClassFileTransformer {
  private final boolean javaNet;

  private Diverter(boolean javaNet) {
    this.javaNet = javaNet;
  }

  /**
   * Comes before the program's {@code main}.
   *
   * @param javaNet whether the sockets of {@code java.net} are diverted too
   * @param loaded the JVM's classes so far
   */
  public static void install(Instrumentation instrumentation, boolean javaNet, Class<?>[] loaded) {
    Diverter diverter = new Diverter(javaNet);
    instrumentation.addTransformer(diverter, true);
    // An earlier agent may have loaded some, and so may an AOT cache.
    for (Class<?> type : loaded) {
      String name = type.getName();
      boolean suspect =
          name.startsWith("sun.nio.ch.")
              || name.startsWith("java.net.")
              || name.contains(".netty.channel.");
      if (suspect && diverter.familyOf(name.replace('.', '/')) != null) {
        try {
          instrumentation.retransformClasses(type);
        } catch (UnmodifiableClassException | RuntimeException | LinkageError e) {
          throw new IllegalStateException("Cannot change " + name + ": " + e, e);
        }
      }
    }
  }

  private @Nullable Family familyOf(String name) {
    if (name.startsWith("sun/nio/ch/")) {
      return switch (name) {
        case SocketHooks.SOCKET -> javaNet ? SocketHooks.FAMILY : null;
        case AsyncHooks.CHANNEL,
            AsyncHooks.UNIX_CHANNEL,
            AsyncHooks.LISTENER,
            AsyncHooks.UNIX_LISTENER,
            AsyncHooks.PORT,
            AsyncHooks.PORT_THREAD ->
            AsyncHooks.FAMILY;
        default -> null;
      };
    }
    if (name.equals(DatagramHooks.SOCKET)) {
      return javaNet ? DatagramHooks.FAMILY : null;
    }
    boolean ofNetty =
        name.endsWith(NettyHooks.DESCRIPTOR)
            || name.endsWith(NettyHooks.SOCKET)
            || name.endsWith(NettyHooks.LINUX_SOCKET)
            || name.endsWith(NettyHooks.NATIVE)
            || name.endsWith(NettyHooks.LOOP)
            || name.endsWith(NettyHooks.HANDLER);
    return ofNetty ? NettyHooks.FAMILY : null;
  }

  @Override
  @SuppressWarnings(
      "removal") // The thread that loads a class may have only the program's permissions.
  public byte @Nullable [] transform(
      @Nullable Module module,
      @Nullable ClassLoader loader,
      @Nullable String name,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain domain,
      byte[] classFile) {
    Family family = name == null ? null : familyOf(name);
    if (name == null || family == null || (!Boot.hasStarted() && StandAside.isNeeded())) {
      return null;
    }
    return java.security.AccessController.doPrivileged(
        new Change(family, loader, name, redefined, classFile));
  }

  @SuppressWarnings("ArrayRecordComponent") // Only ever run.
  private record Change(
      Family family,
      @Nullable ClassLoader loader,
      String name,
      @Nullable Class<?> redefined,
      byte[] classFile)
      implements PrivilegedAction<byte @Nullable []> {
    @Override
    public byte @Nullable [] run() {
      // A thread may be in the middle of such a class's code, where no change would reach it.
      if (redefined != null
          && !family.isDiverted(loader, name)
          && JdkInternals.isInitialised(redefined)) {
        return leave(
            "it was in use before Ringway's agent started. Put Ringway's -javaagent first.");
      }
      try {
        return family.divert(loader, name, classFile);
      } catch (IllegalArgumentException unknownShape) {
        return leave(String.valueOf(unknownShape.getMessage()));
      } catch (IOException | ReflectiveOperationException | RuntimeException | LinkageError e) {
        return leave(Objects.requireNonNullElse(e.getCause(), e).toString());
      }
    }

    private byte @Nullable [] leave(String why) {
      String type = name.replace('/', '.');
      Boot.note("class_left_alone", why + " (" + type + ")");
      // With no other kind of socket, there will be no stats to read.
      if (family.takeFirstComplaint()) {
        StandAside.say("Sockets that use " + type + " stay on the kernel: " + why);
      }
      return null;
    }
  }
}
