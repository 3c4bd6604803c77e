package io.ringway.internal.os;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Connects an interface of this package to its implementation in {@code os.jnr}. To add one, write
 * a public class there with a public constructor, and give the interface a method like {@link
 * Linux#load}. The two sides have different class loaders, so they share only what is public.
 */
final class NativeBindings {
  static final String PACKAGE = "io.ringway.internal.os.jnr.";

  /** The instance, or the IOException, that each interface came to. */
  private static final Map<Class<?>, Object> outcomes = new HashMap<>();

  private static @Nullable ClassLoader loader;

  private NativeBindings() {}

  static synchronized <T> T load(Class<T> api, String implementation) throws IOException {
    Object outcome = outcomes.get(api);
    if (outcome == null) {
      outcome = instantiate(implementation);
      outcomes.put(api, outcome);
    }
    if (outcome instanceof IOException failure) {
      throw new IOException(failure.getMessage(), failure.getCause());
    }
    return api.cast(outcome);
  }

  private static Object instantiate(String implementation) {
    try {
      if (loader == null) {
        loader = PrivateClassLoader.createIfPackaged();
      }
      return Class.forName(PACKAGE + implementation, true, loader).getConstructor().newInstance();
    } catch (InvocationTargetException e) {
      return failure(e.getTargetException());
    } catch (IOException | ReflectiveOperationException | RuntimeException | LinkageError e) {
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
    return new IOException("Cannot load the native bindings: " + cause, thrown);
  }
}
