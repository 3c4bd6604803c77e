package io.ringway.internal.jdk;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.SocketOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Redirects chosen calls in any class to <em>hooks</em>. A hook is a static method of Ringway's. It
 * takes the call's receiver and arguments, and last a method handle for the call that it replaces.
 *
 * <p>The JDK's loader cannot see Ringway's classes, nor need Netty's. So the calls go through a
 * generated class in {@code java.net}, which every loader and module sees.
 */
public final class Bridge {
  private final ClassFiles writer;
  private final String name;
  private final Map<String, Method> hooks = new HashMap<>();

  /**
   * Once for each class of hooks, whose own look-up this takes. Its static methods that end in a
   * method handle and are not private are the hooks.
   */
  public Bridge(ClassFiles writer, Lookup inHooks) throws ReflectiveOperationException {
    Class<?> type = inHooks.lookupClass();
    for (Method method : type.getDeclaredMethods()) {
      Class<?>[] parameters = method.getParameterTypes();
      boolean takesCall =
          parameters.length > 0 && parameters[parameters.length - 1] == MethodHandle.class;
      if (takesCall && !Modifier.isPrivate(method.getModifiers())) {
        hooks.put(method.getName(), method);
      }
    }
    this.writer = writer;
    name = "java/net/Ringway".concat(type.getSimpleName());
    JdkInternals.lookupInside(SocketOption.class).defineClass(writer.bridge(name, hooks.values()));
    String end = type.getName().replace('.', '/').concat("$End");
    inHooks.defineClass(writer.bridgeEnd(end, name, hooks.values())).getConstructor().newInstance();
  }

  /** See {@link ClassFiles#redirect}. */
  public byte[] redirect(
      byte[] classFile, List<Redirect> redirects, Predicate<String> mustRedirect) {
    return writer.redirect(classFile, redirects, mustRedirect, name, hooks);
  }
}
