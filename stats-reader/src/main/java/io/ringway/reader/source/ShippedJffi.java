package io.ringway.reader.source;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Field;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Arrays;

/** Loads jffi's library from beside the jar, where the tarball has it, to spare the temp folder. */
final class ShippedJffi {
  private static boolean tried;

  private ShippedJffi() {}

  static synchronized void loadIfPresent() {
    if (!tried) {
      tried = true;
      try {
        load();
      } catch (IOException
          | URISyntaxException
          | ReflectiveOperationException
          | UnsatisfiedLinkError absentOrNoexec) {
        // jffi then unpacks its own copy.
      }
    }
  }

  private static void load() throws IOException, URISyntaxException, ReflectiveOperationException {
    String arch = System.getProperty("os.arch", "").replace("amd64", "x86_64");
    Path jar =
        Path.of(ShippedJffi.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    Path library = jar.resolveSibling("libjffi-" + arch + ".so");
    // Anybody could plant a file beside a jar in a folder such as /tmp, and root may run the
    // reader.
    Object owner = Files.getAttribute(library, "unix:uid", LinkOption.NOFOLLOW_LINKS);
    if (owner.equals(Files.getAttribute(jar, "unix:uid")) && equalsPackedCopy(library, arch)) {
      Field loaded = Class.forName("com.kenai.jffi.Init").getDeclaredField("loaded");
      loaded.setAccessible(true);
      System.load(library.toString());
      loaded.setBoolean(null, true);
    }
  }

  private static boolean equalsPackedCopy(Path library, String arch) throws IOException {
    try (InputStream packed =
        ShippedJffi.class.getResourceAsStream("/jni/" + arch + "-Linux/libjffi-1.2.so")) {
      return packed != null && Arrays.equals(packed.readAllBytes(), Files.readAllBytes(library));
    }
  }
}
