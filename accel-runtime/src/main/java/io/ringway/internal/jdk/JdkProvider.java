package io.ringway.internal.jdk;

import java.nio.channels.spi.SelectorProvider;
import java.security.NoSuchAlgorithmException;
import java.security.PrivilegedAction;
import java.security.Provider;
import java.util.List;

/**
 * Makes the provider that the JDK would have chosen. Once the provider property names Ringway, the
 * program has no channels without it, even on a JVM where Ringway can do nothing else.
 */
final class JdkProvider implements PrivilegedAction<SelectorProvider> {
  static final String EPOLL = "sun.nio.ch.EPollSelectorProvider";

  private static final List<String> OF_EVERY_SYSTEM =
      List.of(
          EPOLL,
          "sun.nio.ch.KQueueSelectorProvider",
          "sun.nio.ch.WEPollSelectorProvider",
          "sun.nio.ch.PollSelectorProvider");

  @Override
  public SelectorProvider run() {
    try {
      return (SelectorProvider) JdkInternals.constructor(Class.forName(EPOLL)).newInstance();
    } catch (ReflectiveOperationException | RuntimeException e) {
      return Registry.firstProvider(e);
    }
  }

  /**
   * Needs no module but java.base, which makes the class that a security provider's service names.
   * The registry is never installed, so the program does not see it.
   */
  private static final class Registry extends Provider {
    private static final long serialVersionUID = 1;

    private Registry() {
      super("Ringway", "1", "");
    }

    static SelectorProvider firstProvider(Exception firstFailure) {
      for (String name : OF_EVERY_SYSTEM) {
        try {
          Registry registry = new Registry();
          Service service = new Service(registry, "SelectorProvider", name, name, null, null);
          registry.putService(service);
          return (SelectorProvider) service.newInstance(null);
        } catch (NoSuchAlgorithmException | RuntimeException notOnThisSystem) {
          firstFailure.addSuppressed(notOnThisSystem);
        }
      }
      throw new IllegalStateException(
          "the JDK's own SelectorProvider is out of reach: " + firstFailure, firstFailure);
    }
  }
}
