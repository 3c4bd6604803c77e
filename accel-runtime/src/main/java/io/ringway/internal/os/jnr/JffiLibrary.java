package io.ringway.internal.os.jnr;

import java.lang.reflect.Field;

/**
 * Loads jffi's native library, which binds to the classes of the loader that asks for it. jffi's
 * own way is slow, and may find another version in the system's folders or on the class path.
 */
public final class JffiLibrary {
  private JffiLibrary() {}

  public static void load(String file) throws ReflectiveOperationException {
    System.load(file);
    Field loaded = Class.forName("com.kenai.jffi.Init").getDeclaredField("loaded");
    loaded.setAccessible(true);
    loaded.setBoolean(null, true);
  }
}
