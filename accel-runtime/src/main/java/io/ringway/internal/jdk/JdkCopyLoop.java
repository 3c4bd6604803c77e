package io.ringway.internal.jdk;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;
import java.security.ProtectionDomain;
import org.jspecify.annotations.Nullable;

/**
 * The loop in which the JDK's {@code FileChannel.transferTo} copies into a channel that is not the
 * JDK's own. By then the arguments are checked, and the count is cut to the size of the file.
 */
final class JdkCopyLoop implements ClassFileTransformer {
  private static final String CLASS = "sun.nio.ch.FileChannelImpl";
  private static final String METHOD = "transferToArbitraryChannel";

  /** In the JDK's package, since the JDK's loader cannot see Ringway's classes. */
  private static final String HOLDER = "sun.nio.ch.RingwayDetour";

  private final Class<?> fileChannel = Class.forName(CLASS);
  private final Detours detours;
  private final MethodType handleType;

  private JdkCopyLoop(Detours detours, MethodType handleType) throws ClassNotFoundException {
    this.detours = detours;
    this.handleType = handleType;
  }

  /** Not a StackWalker, whose first use would hold up a write for milliseconds. */
  static boolean isCalling() {
    for (StackTraceElement frame : new Throwable().getStackTrace()) {
      if (frame.getMethodName().equals(METHOD) && frame.getClassName().equals(CLASS)) {
        return true;
      }
    }
    return false;
  }

  static void divert(Instrumentation instrumentation, Detours detours, MethodHandle detour)
      throws ReflectiveOperationException, UnmodifiableClassException {
    JdkCopyLoop loop = new JdkCopyLoop(detours, detour.type());
    Lookup inside = JdkInternals.lookupInside(loop.fileChannel);
    Class<?> holder = inside.defineClass(loop.detours.holderClass(HOLDER));
    inside.findStaticVarHandle(holder, Detours.HANDLE_FIELD, MethodHandle.class).set(detour);
    // It stays registered, or the next retransformation, such as Flight Recorder's, would undo it.
    instrumentation.addTransformer(loop, true);
    instrumentation.retransformClasses(loop.fileChannel);
  }

  /** If this throws, as ASM does at a class file that is too new, the JVM keeps the class as is. */
  @Override
  public byte @Nullable [] transform(
      @Nullable ClassLoader loader,
      @Nullable String name,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain domain,
      byte[] classFile) {
    return redefined == fileChannel ? detours.insert(classFile, METHOD, handleType, HOLDER) : null;
  }
}
