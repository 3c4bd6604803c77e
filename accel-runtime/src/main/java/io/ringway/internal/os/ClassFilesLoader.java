package io.ringway.internal.os;

import io.ringway.internal.jdk.ClassFiles;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Loads the writer of {@link ClassFiles}, which like jnr is hidden from the program. */
public final class ClassFilesLoader {
  private static @Nullable ClassFiles loaded;

  private ClassFilesLoader() {}

  /** Loads no native code, which a program with remote peers alone is otherwise spared. */
  public static synchronized ClassFiles load() throws IOException, ReflectiveOperationException {
    if (loaded == null) {
      NativeBindings.requireSpareDescriptors();
      ClassLoader loader = PrivateClassLoader.createWithoutNativeCode();
      loaded =
          Class.forName(NativeBindings.PACKAGE + "asm.AsmClassFiles", true, loader)
              .asSubclass(ClassFiles.class)
              .getConstructor()
              .newInstance();
    }
    return loaded;
  }
}
