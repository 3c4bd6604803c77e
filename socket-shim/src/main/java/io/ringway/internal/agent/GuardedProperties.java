package io.ringway.internal.agent;

import io.ringway.internal.boot.Boot;
import io.ringway.internal.boot.StandAside;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/**
 * The system properties of a JVM in which {@code main} may yet install a security manager. If that
 * withheld Ringway's permissions, the JDK could not construct the provider that the agent has
 * named, and NIO would be broken for good. These properties withdraw the name as the JDK asks for
 * it.
 */
final class GuardedProperties extends Properties {
  private static final long serialVersionUID = 1;
  private static final int LAST_JDK_THAT_ALLOWS_BY_DEFAULT = 17;

  private GuardedProperties() {}

  static boolean maySecurityManagerArrive() {
    String mode = System.getProperty("java.security.manager");
    return mode == null
        ? Runtime.version().feature() <= LAST_JDK_THAT_ALLOWS_BY_DEFAULT
        : !mode.equals("disallow");
  }

  static void install() {
    Properties guarded = new GuardedProperties();
    guarded.putAll(System.getProperties());
    System.setProperties(guarded);
  }

  @Override
  public @Nullable String getProperty(String key) {
    String value = super.getProperty(key);
    boolean namesUs = ProviderChoice.KEY.equals(key) && ProviderChoice.OURS.equals(value);
    return namesUs && !Boot.hasStarted() && StandAside.isNeeded() ? null : value;
  }

  /** A program may send its properties to a JVM that has no Ringway. */
  private Object writeReplace() {
    Properties plain = new Properties();
    plain.putAll(this);
    plain.remove(ProviderChoice.KEY, ProviderChoice.OURS);
    return plain;
  }
}
