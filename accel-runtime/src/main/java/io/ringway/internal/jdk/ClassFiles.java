package io.ringway.internal.jdk;

import java.lang.reflect.Method;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Writes class files. Like jnr, whose ASM it uses, the implementation is hidden from the program.
 */
public interface ClassFiles {
  /**
   * A public abstract class that has a static method for each hook, and passes each call on to its
   * first instance.
   */
  byte[] bridge(String name, Collection<Method> hooks);

  /** The bridge's subclass, which calls the hooks themselves. */
  byte[] bridgeEnd(String name, String bridgeName, Collection<Method> hooks);

  /**
   * Redirects the class's calls to the bridge.
   *
   * @param mustRedirect tests the name of each native method, and says that it must not be missed
   * @throws IllegalArgumentException if the class is of an unknown shape
   */
  byte[] redirect(
      byte[] classFile,
      List<Redirect> redirects,
      Predicate<String> mustRedirect,
      String bridgeName,
      Map<String, Method> hooks);
}
