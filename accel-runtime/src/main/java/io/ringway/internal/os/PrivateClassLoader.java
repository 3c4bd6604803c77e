package io.ringway.internal.os;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Loads {@code os.jnr}, jnr, jffi and ASM from a folder of ringway.jar where no other loader looks,
 * and never from the application. Renaming their packages would not do: jffi's native library
 * binds to its classes by name. socket-shim/pom.xml fills the folder.
 */
final class PrivateClassLoader extends ClassLoader {
  private static final String FOLDER = "/META-INF/ringway/private/";

  /** Not ".class", so that class path scanners and repackaging tools leave the files alone. */
  private static final String CLASS_SUFFIX = ".bytecode";

  private static final List<String> PRIVATE_PACKAGES =
      List.of(NativeBindings.PACKAGE, "jnr.", "com.kenai.", "org.objectweb.asm.");

  private static final String JFFI_LIBRARY = "jffi-1.2";

  static {
    registerAsParallelCapable();
  }

  private volatile @Nullable Path extractedLibrary;

  private PrivateClassLoader() {
    super("ringway-private", PrivateClassLoader.class.getClassLoader());
  }

  /** A private loader inside ringway.jar, and the plain class path's in a build tree. */
  static ClassLoader createIfPackaged() throws IOException, ClassNotFoundException {
    if (hidden(fileOf(NativeBindings.PACKAGE + "JnrLinux")) == null) {
      return PrivateClassLoader.class.getClassLoader();
    }
    PrivateClassLoader loader = new PrivateClassLoader();
    loader.loadJffi();
    return loader;
  }

  /**
   * Left alone, jffi looks for its native library on the system class path first, where it may find
   * the application's version. So ours is extracted here, and offered through {@link #findLibrary}.
   */
  private void loadJffi() throws IOException, ClassNotFoundException {
    String arch = System.getProperty("os.arch", "").replace("amd64", "x86_64");
    URL library = hidden("jni/" + arch + "-Linux/lib" + JFFI_LIBRARY + ".so");
    if (library == null) {
      throw new IOException("ringway.jar has no native library for " + arch);
    }
    Path file = Files.createTempFile("ringway-jffi", ".so").toAbsolutePath();
    try {
      try (InputStream in = library.openStream();
          OutputStream out = Files.newOutputStream(file)) {
        in.transferTo(out);
      }
      // The kernel denies the right to execute anything on a noexec mount.
      if (file.toFile().setExecutable(true) && !Files.isExecutable(file)) {
        throw new IOException(
            "the temp folder " + file.getParent() + " is mounted noexec; set java.io.tmpdir to another");
      }
      extractedLibrary = file;
      Class.forName("com.kenai.jffi.internal.StubLoader", true, this);
    } finally {
      extractedLibrary = null;
      Files.deleteIfExists(file);
    }
  }

  @Override
  protected @Nullable String findLibrary(String name) {
    Path file = extractedLibrary;
    return file != null && name.equals(JFFI_LIBRARY) ? file.toString() : null;
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    if (!isPrivate(name)) {
      return super.loadClass(name, resolve);
    }
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      return loaded != null ? loaded : define(name);
    }
  }

  private Class<?> define(String name) throws ClassNotFoundException {
    URL file = hidden(fileOf(name));
    if (file == null) {
      throw new ClassNotFoundException(name);
    }
    try (InputStream in = file.openStream()) {
      byte[] bytes = in.readAllBytes();
      return defineClass(name, bytes, 0, bytes.length, getClass().getProtectionDomain());
    } catch (IOException e) {
      throw new ClassNotFoundException(name, e);
    }
  }

  private static boolean isPrivate(String className) {
    for (String prefix : PRIVATE_PACKAGES) {
      if (className.startsWith(prefix)) {
        return true;
      }
    }
    return false;
  }

  private static String fileOf(String className) {
    return className.replace('.', '/') + CLASS_SUFFIX;
  }

  private static @Nullable URL hidden(String path) {
    return PrivateClassLoader.class.getResource(FOLDER + path);
  }
}
