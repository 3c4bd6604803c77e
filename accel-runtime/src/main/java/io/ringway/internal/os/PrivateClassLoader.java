package io.ringway.internal.os;

import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.InvocationTargetException;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.CodeSource;
import java.security.PrivilegedActionException;
import java.security.PrivilegedExceptionAction;
import java.util.List;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/**
 * Loads {@code os.jnr}, jnr, jffi and ASM from a folder of ringway.jar where no other loader looks,
 * and never from the application. Renaming their packages would not do: jffi's native library binds
 * to its classes by name. socket-shim/pom.xml fills the folder.
 */
final class PrivateClassLoader extends ClassLoader {
  private static final String FOLDER = "META-INF/ringway/private/";

  /** Not ".class", so that class path scanners and repackaging tools leave the files alone. */
  private static final String CLASS_SUFFIX = ".bytecode";

  private static final List<String> PRIVATE_PACKAGES =
      List.of(NativeBindings.PACKAGE, "jnr.", "com.kenai.", "org.objectweb.asm.");

  private static final String JFFI_LIBRARY = "libjffi-1.2.so";
  private static final String WAYS_OUT =
      "keep the tarball's lib folder whole, on a mount that allows execution, or set java.io.tmpdir to another";

  static {
    registerAsParallelCapable();
  }

  private final Folder folder;

  private interface Folder {
    InputStream open(String file) throws IOException;
  }

  /** A plain jar, which is much quicker to read than to reach through a URL. */
  private record InJar(ZipFile jar) implements Folder {
    @Override
    public InputStream open(String file) throws IOException {
      ZipEntry entry = jar.getEntry(FOLDER + file);
      if (entry == null) {
        throw new FileNotFoundException(file);
      }
      return jar.getInputStream(entry);
    }

    /**
     * The file of this name beside the jar, if it is a copy of the packed one. It must be the jar's
     * owner's, or anybody could plant code beside a jar in a folder such as /tmp.
     */
    @Nullable Path copyBeside(String packed, String name) {
      File copy = new File(new File(jar.getName()).getParentFile(), name);
      ZipEntry entry = jar.getEntry(FOLDER + packed);
      if (entry == null || copy.length() != entry.getSize()) {
        return null;
      }
      try {
        Object owner = Files.getAttribute(copy.toPath(), "unix:uid", LinkOption.NOFOLLOW_LINKS);
        if (!owner.equals(Files.getAttribute(Path.of(jar.getName()), "unix:uid"))) {
          return null;
        }
        CRC32 checksum = new CRC32();
        checksum.update(Files.readAllBytes(copy.toPath()));
        return checksum.getValue() == entry.getCrc() ? copy.toPath() : null;
      } catch (IOException unreadable) {
        return null;
      }
    }
  }

  /** Anywhere else, such as a nested jar. Asking for each file would search every JDK module. */
  private record AtUrl(URL root) implements Folder {
    @Override
    public InputStream open(String file) throws IOException {
      return new URL(root, file).openStream();
    }
  }

  private PrivateClassLoader(Folder folder) {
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
    ZipFile jar = ownJarWith(FOLDER + landmark);
    if (jar != null) {
      return new PrivateClassLoader(new InJar(jar));
    }
    URL found = PrivateClassLoader.class.getResource("/" + FOLDER + landmark);
    if (found == null) {
      return PrivateClassLoader.class.getClassLoader();
    }
    String wayUp = "../".repeat(Path.of(landmark).getNameCount() - 1);
    return new PrivateClassLoader(new AtUrl(new URL(found, wayUp)));
  }

  /** The JDK shares one descriptor among all who open the same jar. */
  private static @Nullable ZipFile ownJarWith(String entry) {
    try {
      CodeSource source = PrivateClassLoader.class.getProtectionDomain().getCodeSource();
      if (source == null || source.getLocation() == null) {
        return null;
      }
      ZipFile jar = new ZipFile(new File(source.getLocation().toURI()));
      if (jar.getEntry(entry) != null) {
        return jar;
      }
      jar.close();
      return null;
    } catch (IOException | URISyntaxException | IllegalArgumentException notAPlainJar) {
      return null;
    }
  }

  /** The tarball has the library beside the jar. A jar on its own needs the temp folder. */
  private void loadJffi() throws IOException, ReflectiveOperationException {
    String arch = System.getProperty("os.arch", "").replace("amd64", "x86_64");
    String platform = arch + "-" + System.getProperty("os.name");
    String packed = "jni/" + platform + "/" + JFFI_LIBRARY;
    Path shipped =
        folder instanceof InJar inJar ? inJar.copyBeside(packed, "libjffi-" + arch + ".so") : null;
    if (shipped != null && tryToLoad(shipped)) {
      return;
    }
    Path temp = createTempFolder();
    Path library = temp.resolve(JFFI_LIBRARY);
    try {
      extract(packed, platform, library);
      load(library);
    } finally {
      Files.deleteIfExists(library);
      Files.delete(temp);
    }
  }

  /** False if the file is on a noexec mount, or another class loader of this JVM has loaded it. */
  private boolean tryToLoad(Path library) throws ReflectiveOperationException {
    try {
      load(library);
      return true;
    } catch (InvocationTargetException e) {
      if (e.getCause() instanceof UnsatisfiedLinkError) {
        return false;
      }
      throw e;
    }
  }

  private void load(Path library) throws ReflectiveOperationException {
    loadClass(NativeBindings.PACKAGE + "JffiLibrary")
        .getMethod("load", String.class)
        .invoke(null, library.toString());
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
      } catch (FileSystemException e) {
        throw new IOException(
            "the temp folder " + parent + " is unusable (" + e + "); " + WAYS_OUT);
      }
    }
  }

  private void extract(String packed, String platform, Path library) throws IOException {
    try (InputStream in = folder.open(packed)) {
      Files.copy(in, library);
    } catch (FileNotFoundException e) {
      throw new IOException("ringway.jar has no native library for " + platform);
    }
    // On a noexec mount the kernel denies this right whatever the file's mode.
    if (library.toFile().setExecutable(true) && !Files.isExecutable(library)) {
      throw new IOException(
          "the temp folder "
              + System.getProperty("java.io.tmpdir")
              + " is mounted noexec; "
              + WAYS_OUT);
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
    try (InputStream in = folder.open(fileOf(name))) {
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
}
