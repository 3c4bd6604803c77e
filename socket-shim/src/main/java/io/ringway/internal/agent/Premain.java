package io.ringway.internal.agent;

import io.ringway.internal.blockhound.Registration;
import io.ringway.internal.jdk.NativeAccess;
import java.lang.instrument.Instrumentation;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a JVM is one for the {@link Agent}. The launcher reaches every JVM that a command
 * starts, and one that cannot load its agent aborts, so this class alone is compiled for Java 8.
 */
final class Premain {
  /** Set by bin/ringway. Without it the user has named the agent to this very JVM. */
  private static final String LAUNCHED = "io.ringway.launched";

  private Premain() {}

  public static void premain(@Nullable String arguments, Instrumentation instrumentation) {
    boolean launched = property(LAUNCHED).equals("true");
    if (launched && (hasNoProgram() || isJdkTool())) {
      return;
    }
    try {
      if (launched) {
        NativeAccess.enableForClassPath();
      }
      Agent.premain(arguments, instrumentation);
      Registration.addIfBlockHoundIsPresent(instrumentation);
    } catch (UnsupportedClassVersionError olderJvm) {
      System.err.println("ringway: Nothing is accelerated, because this JVM is older than 17.");
      // A parent that hands on its properties hands on Ringway's name, which this JVM cannot load.
      if (property(ProviderChoice.KEY).equals(ProviderChoice.OURS)) {
        System.clearProperty(ProviderChoice.KEY);
      }
    }
  }

  /** As with {@code java -version}. A JVM embedded through JNI has no command either. */
  private static boolean hasNoProgram() {
    return property("sun.java.launcher").equals("SUN_STANDARD")
        && property("sun.java.command").isEmpty();
  }

  /** The JDK's commands other than {@code java} give its folder as the application's home. */
  private static boolean isJdkTool() {
    String application = property("application.home");
    String runtime = property("java.home");
    return !application.isEmpty()
        && (runtime.equals(application) || runtime.equals(application + "/jre"));
  }

  /** Empty if it is unset, or if a security manager hides it. */
  private static String property(String name) {
    try {
      return System.getProperty(name, "");
    } catch (SecurityException hidden) {
      return "";
    }
  }
}
