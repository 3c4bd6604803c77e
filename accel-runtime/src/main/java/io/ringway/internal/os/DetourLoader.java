package io.ringway.internal.os;

import io.ringway.internal.jdk.Detours;
import java.io.IOException;

/** Loads the writer of {@link Detours}, which like jnr is hidden from the program. */
public final class DetourLoader {
  private DetourLoader() {}

  /** Loads no native code, which a program with remote peers alone is otherwise spared. */
  public static Detours load() throws IOException, ReflectiveOperationException {
    NativeBindings.requireSpareDescriptors();
    ClassLoader loader = PrivateClassLoader.createWithoutNativeCode();
    return Class.forName(NativeBindings.PACKAGE + "AsmDetours", true, loader)
        .asSubclass(Detours.class)
        .getConstructor()
        .newInstance();
  }
}
