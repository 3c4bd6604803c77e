package io.ringway.internal.os;

import io.ringway.internal.jdk.JdkInternals;
import io.ringway.internal.jdk.OwnThreads;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.InvocationTargetException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Connects an interface of this package to its implementation in {@code os.jnr}. To add one, write
 * a public class there with a public constructor, and give the interface a method like {@link
 * Linux#load}. The two sides have different class loaders, so they share only what is public.
 */
final class NativeBindings {
  static final String PACKAGE = "io.ringway.internal.os.jnr.";

  private static final String CANNOT_LOAD = "Cannot load the native bindings";
  private static final int SPARE_DESCRIPTORS = 8;

  /** The instance, or the IOException, that each interface came to. */
  private static final Map<Class<?>, Object> outcomes = new ConcurrentHashMap<>();

  private static @Nullable ClassLoader loader;

  private NativeBindings() {}

  /** What has loaded is given at once, however long another binding takes to load. */
  static <T> T load(Class<T> api, String implementation) throws IOException {
    Object outcome = outcomes.get(api);
    return api.isInstance(outcome) ? api.cast(outcome) : loadOnce(api, implementation);
  }

  private static synchronized <T> T loadOnce(Class<T> api, String implementation)
      throws IOException {
    Object outcome = outcomes.get(api);
    if (outcome == null) {
      // jnr-ffi starts a thread, and a failure is remembered with its backtrace. Neither may come
      // from
      // one of the program's threads, whose class loaders they would hold.
      outcome = OwnThreads.call("ringway-load", new Attempt(implementation));
      outcomes.put(api, outcome);
    }
    if (outcome instanceof IOException failure) {
      throw new IOException(failure.getMessage(), failure.getCause());
    }
    return api.cast(outcome);
  }

  /** Not a lambda, since linking one delays the first link. */
  private record Attempt(String implementation) implements OwnThreads.Job<Object> {
    @Override
    public Object call() throws IOException {
      return attempt(implementation);
    }
  }

  /** Returns the outcome to remember, and throws one that may pass. */
  private static Object attempt(String implementation) throws IOException {
    try {
      requireSpareDescriptors();
      Object outcome = instantiate(implementation);
      if (outcome instanceof IOException && outcomes.isEmpty()) {
        // The program may have taken the last descriptor meanwhile, and a loader stays spoilt.
        loader = null;
        requireSpareDescriptors();
        outcome = instantiate(implementation);
      }
      return outcome;
    } catch (SecurityException e) {
      return failure(e);
    }
  }

  /**
   * Loading initialises JDK classes that read files, and a class that fails at that stays broken
   * for the application too. This refusal is not remembered, since descriptors come back.
   */
  static void requireSpareDescriptors() throws IOException {
    requireSpareDescriptors(SPARE_DESCRIPTORS);
  }

  private static void requireSpareDescriptors(int count) throws IOException {
    if (count > 0) {
      InputStream held;
      try {
        held = new FileInputStream("/dev/null");
      } catch (IOException e) {
        // The JDK gives no errno, but asking whether a file is readable takes no descriptor.
        throw new File("/dev/null").canRead()
            ? new ErrnoException(CANNOT_LOAD, ErrnoException.EMFILE, "Too many open files")
            : failure(e);
      }
      try (held) {
        requireSpareDescriptors(count - 1);
      }
    }
  }

  private static Object instantiate(String implementation) {
    try {
      JdkInternals.requireWhatDevicesUse();
    } catch (IOException unknownJdk) {
      return unknownJdk;
    }
    try {
      if (loader == null) {
        loader = PrivateClassLoader.createIfPackaged();
      }
      return Class.forName(PACKAGE + implementation, true, loader).getConstructor().newInstance();
    } catch (InvocationTargetException e) {
      return failure(e.getTargetException());
    } catch (Exception | LinkageError | InternalError e) {
      return failure(e);
    }
  }

  private static IOException failure(Throwable thrown) {
    Throwable root = thrown;
    while (root.getCause() != null) {
      root = root.getCause();
    }
    // jffi puts whole stack traces into its messages.
    String cause = root.toString().lines().findFirst().orElse("");
    return new IOException(CANNOT_LOAD + ": " + cause, thrown);
  }
}
