package io.ringway.internal.agent;

import io.ringway.internal.boot.StandAside;
import io.ringway.internal.jdk.JdkInternals;
import java.io.IOException;
import java.io.InputStream;
import java.lang.module.ModuleDescriptor;
import java.nio.channels.spi.SelectorProvider;
import java.util.Iterator;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/**
 * Proposes Ringway as the JVM's provider, and leaves the last word to the program. The JDK reads
 * the property at the first channel, so a {@code main} that sets it again gets its own provider.
 */
final class ProviderChoice {
  /** The name of both the property and the service. */
  static final String KEY = "java.nio.channels.spi.SelectorProvider";

  static final String OURS = "io.ringway.RingwaySelectorProvider";

  private static final String SERVICE_FILE = "META-INF/services/" + KEY;

  /** The JDK loads this class when it chooses. */
  private static final String JDK_CHOICE = KEY + "$Holder";

  private ProviderChoice() {}

  static void propose(Class<?>[] loaded) {
    String named = System.getProperty(KEY);
    if (named == null && mayHaveService()) {
      named = firstService();
    }
    if (named != null && !named.equals(OURS)) {
      yieldTo(named, "The program names it in the property or the service " + KEY + ".");
      return;
    }
    System.setProperty(KEY, OURS);
    if (hasJdkChosen(loaded)) {
      String chosen = SelectorProvider.provider().getClass().getName();
      if (!chosen.equals(OURS)) {
        yieldTo(chosen, "Put Ringway's -javaagent before any other.");
      }
    } else if (GuardedProperties.maySecurityManagerArrive()) {
      GuardedProperties.install();
    }
  }

  private static void yieldTo(String provider, String advice) {
    StandAside.say(
        "Channels are not accelerated, because another provider was already chosen: "
            + provider
            + ". "
            + advice);
  }

  /** Asking the JDK for its provider would make it choose. */
  private static boolean hasJdkChosen(Class<?>[] classes) {
    for (Class<?> loaded : classes) {
      if (loaded.getName().equals(JDK_CHOICE)) {
        return JdkInternals.isInitialised(loaded); // An AOT cache loads classes ahead of their use.
      }
    }
    return false;
  }

  /** A ServiceLoader would search every module of the JDK for the file, at each program's start. */
  private static boolean mayHaveService() {
    for (Module module : ModuleLayer.boot().modules()) {
      for (ModuleDescriptor.Provides provides : module.getDescriptor().provides()) {
        if (provides.service().equals(KEY)) {
          return true;
        }
      }
    }
    for (ClassLoader loader = ClassLoader.getSystemClassLoader();
        loader != null;
        loader = loader.getParent()) {
      try (InputStream file = loader.getUnnamedModule().getResourceAsStream(SERVICE_FILE)) {
        if (file != null) {
          return true;
        }
      } catch (IOException unreadable) {
        return true;
      }
    }
    return false;
  }

  /** Makes no instance: the program's provider must not run before its {@code main}. */
  private static @Nullable String firstService() {
    try {
      Iterator<ServiceLoader.Provider<SelectorProvider>> services =
          ServiceLoader.load(SelectorProvider.class, ClassLoader.getSystemClassLoader()).stream()
              .iterator();
      return services.hasNext() ? services.next().type().getName() : null;
    } catch (ServiceConfigurationError | LinkageError broken) {
      return "one that does not load"; // The program will hear of it from the JDK.
    }
  }
}
