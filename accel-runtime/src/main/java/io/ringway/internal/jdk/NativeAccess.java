package io.ringway.internal.jdk;

import java.lang.invoke.MethodType;

/**
 * Does for the launcher what {@code --enable-native-access=ALL-UNNAMED} does. It cannot give the
 * option, because a JVM older than 17 refuses to start with it.
 */
public final class NativeAccess {
  private static final int FIRST_JDK_THAT_WARNS = 22;

  private NativeAccess() {}

  public static void enableForClassPath() {
    if (Runtime.version().feature() < FIRST_JDK_THAT_WARNS) {
      return;
    }
    try {
      JdkInternals.lookupInside(Module.class)
          .findStatic(
              Module.class,
              "implAddEnableNativeAccessToAllUnnamed",
              MethodType.methodType(void.class))
          .invokeExact();
    } catch (Throwable unknownJdk) {
      // The JVM warns at the first native call, and names the option to give.
    }
  }
}
