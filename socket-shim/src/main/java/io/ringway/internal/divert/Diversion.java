package io.ringway.internal.divert;

import io.ringway.internal.jdk.Redirect;
import java.util.List;
import java.util.function.Predicate;

/**
 * The calls to divert in one class.
 *
 * @param className as in a class file. Netty's may come with any prefix.
 * @param mustRedirect says which of the class's native methods could move bytes unseen
 */
record Diversion(String className, Predicate<String> mustRedirect, List<Redirect> redirects) {
  private static final Predicate<String> NO_METHOD = new NoMethod();

  static Diversion of(String className, Redirect... redirects) {
    return new Diversion(className, NO_METHOD, List.of(redirects));
  }

  /** Whether the family is unsound without this class. */
  boolean isRequired() {
    for (Redirect redirect : redirects) {
      if (redirect.required()) {
        return true;
      }
    }
    return false;
  }

  /** Not a lambda, since linking one delays the first connect. */
  private static final class NoMethod implements Predicate<String> {
    @Override
    public boolean test(String name) {
      return false;
    }
  }
}
