package io.ringway.internal.os;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.PrivilegedActionException;
import java.security.PrivilegedExceptionAction;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Loads {@code os.jnr}, jnr, jffi and ASM from a folder of ringway.jar where no other loader looks,
 * and never from the application. Renaming their packages would not do: jffi's native library binds
 * to its classes by name. socket-shim/pom.xml fills the folder.
 */
final class PrivateClassLoader extends ClassLoader {
  private static final String FOLDER = "/META-INF/ringway/private/";

  /** Not ".class", so that class path scanners and repackaging tools leave the files alone. */
  private static final String CLASS_SUFFIX = ".bytecode";

  private static final List<String> PRIVATE_PACKAGES =
      List.of(NativeBindings.PACKAGE, "jnr.", "com.kenai.", "org.objectweb.asm.");

  private static final String JFFI_LIBRARY = "libjffi-1.2.so";

  static {
    registerAsParallelCapable();
  }

  /** Files are named from here: asking for each as a resource would search every JDK module. */
  private final URL folder;

  private PrivateClassLoader(URL folder) {
    super("ringway-private", PrivateClassLoader.class.getClassLoader());
    this.folder = folder;
  }

  /** A private loader inside ringway.jar, and the plain class path's in a build tree. */
  static ClassLoader createIfPackaged() throws IOException, ReflectiveOperationException {
    ClassLoader created = createWithoutNativeCode();
    if (created instanceof PrivateClassLoader loader) {
      loader.loadJffi();
    }
    return created;
  }

  /** The same, for classes that use neither jnr nor jffi. */
  static ClassLoader createWithoutNativeCode() throws IOException {
    String landmark = fileOf(NativeBindings.PACKAGE + "JnrLinux");
    URL found = hidden(landmark);
    if (found == null) {
      return PrivateClassLoader.class.getClassLoader();
    }
    String wayUp = "../".repeat(Path.of(landmark).getNameCount() - 1);
    return new PrivateClassLoader(new URL(found, wayUp));
  }

  private void loadJffi() throws IOException, ReflectiveOperationException {
    Path temp = createTempFolder();
    Path library = temp.resolve(JFFI_LIBRARY);
    try {
      extract(library);
      loadClass(NativeBindings.PACKAGE + "JffiLibrary")
          .getMethod("load", String.class)
          .invoke(null, library.toString());
    } finally {
      Files.deleteIfExists(library);
      Files.delete(temp);
    }
  }

  /**
   * Files.createTempDirectory would start the security providers for its name. The name need not be
   * secret: the folder is new or the call fails, and no other user can enter it.
   */
  private static Path createTempFolder() throws IOException {
    Path parent = Path.of(System.getProperty("java.io.tmpdir")).toAbsolutePath();
    var ownerOnly =
        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"));
    while (true) {
      try {
        return Files.createDirectory(parent.resolve("ringway-" + System.nanoTime()), ownerOnly);
      } catch (FileAlreadyExistsException taken) {
        // The clock gives another name.
      }
    }
  }

  private static void extract(Path library) throws IOException {
    String arch = System.getProperty("os.arch", "").replace("amd64", "x86_64");
    String platform = arch + "-" + System.getProperty("os.name");
    URL packaged = hidden("jni/" + platform + "/" + JFFI_LIBRARY);
    if (packaged == null) {
      throw new IOException("ringway.jar has no native library for " + platform);
    }
    try (InputStream in = packaged.openStream()) {
      Files.copy(in, library);
    }
    // On a noexec mount the kernel denies this right whatever the file's mode.
    if (library.toFile().setExecutable(true) && !Files.isExecutable(library)) {
      throw new IOException(
          "the temp folder "
              + System.getProperty("java.io.tmpdir")
              + " is mounted noexec; set java.io.tmpdir to another");
    }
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

  /** A class may first be needed on a thread of the program's, which need not read ringway.jar. */
  @SuppressWarnings("removal")
  private Class<?> define(String name) throws ClassNotFoundException {
    try {
      return java.security.AccessController.doPrivileged(
          new PrivilegedExceptionAction<Class<?>>() {
            @Override
            public Class<?> run() throws IOException {
              return read(name);
            }
          });
    } catch (PrivilegedActionException e) {
      throw new ClassNotFoundException(name, e.getException());
    }
  }

  private Class<?> read(String name) throws IOException {
    try (InputStream in = new URL(folder, fileOf(name)).openStream()) {
      byte[] bytes = LoggerSwap.apply(name, in.readAllBytes());
      return defineClass(name, bytes, 0, bytes.length, getClass().getProtectionDomain());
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
