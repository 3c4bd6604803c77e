package io.ringway.internal.divert;

import io.ringway.internal.jdk.Bridge;
import io.ringway.internal.jdk.JdkDescriptors;
import io.ringway.internal.jdk.JdkInternals;
import io.ringway.internal.os.ClassFilesLoader;
import java.io.IOException;
import java.lang.invoke.MethodHandles.Lookup;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** Classes that are diverted together, to one class of hooks. A socket needs all of its family. */
final class Family {
  private final Lookup inHooks;
  private final List<Diversion> diversions;

  // Guarded by this object's monitor.
  private final Map<@Nullable ClassLoader, Set<String>> diverted = new WeakHashMap<>();
  private @Nullable Bridge bridge;
  private boolean complained;

  Family(Lookup inHooks, Diversion... diversions) {
    this.inHooks = inHooks;
    this.diversions = List.of(diversions);
  }

  /** Throws IllegalArgumentException for a class of an unknown shape. */
  byte[] divert(@Nullable ClassLoader loader, String className, byte[] classFile)
      throws IOException, ReflectiveOperationException {
    for (Diversion diversion : diversions) {
      if (className.endsWith(diversion.className())) {
        byte[] changed =
            bridge().redirect(classFile, diversion.redirects(), diversion.mustRedirect());
        record(loader, className);
        return changed;
      }
    }
    throw new IllegalArgumentException("it is not of this family");
  }

  private synchronized Bridge bridge() throws IOException, ReflectiveOperationException {
    if (bridge == null) {
      JdkInternals.initialise(JdkDescriptors.class);
      bridge = new Bridge(ClassFilesLoader.load(), inHooks);
    }
    return bridge;
  }

  private synchronized void record(@Nullable ClassLoader loader, String className) {
    diverted.putIfAbsent(loader, new HashSet<>());
    Objects.requireNonNull(diverted.get(loader)).add(className);
  }

  /** True just once, since one line says enough of a family. */
  synchronized boolean takeFirstComplaint() {
    boolean first = !complained;
    complained = true;
    return first;
  }

  synchronized boolean isDiverted(@Nullable ClassLoader loader, String className) {
    return diverted.getOrDefault(loader, Set.of()).contains(className);
  }

  /**
   * Whether every required class is diverted, in the copy that this loader finds under this prefix.
   */
  boolean isWhole(@Nullable ClassLoader loader, String prefix) {
    try {
      for (Diversion diversion : diversions) {
        String name = prefix.concat(diversion.className());
        if (diversion.isRequired()
            && !isDiverted(
                Class.forName(name.replace('/', '.'), false, loader).getClassLoader(), name)) {
          return false;
        }
      }
      return true;
    } catch (ClassNotFoundException | LinkageError | SecurityException unknownShape) {
      return false;
    }
  }
}
