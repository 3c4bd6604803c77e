package io.ringway.internal.agent;

import io.ringway.internal.boot.Boot;
import io.ringway.internal.boot.StandAside;
import io.ringway.internal.config.InvalidSettingException;
import io.ringway.internal.config.Setting;
import io.ringway.internal.config.Settings;
import io.ringway.internal.divert.Diverter;
import io.ringway.internal.jdk.AgentHandle;
import io.ringway.internal.preload.Preloader;
import java.lang.instrument.Instrumentation;
import org.jspecify.annotations.Nullable;

/** Switches Ringway on when the JVM is started with {@code -javaagent:ringway.jar}. */
final class Agent {

  private Agent() {}

  /** An exception from here would abort the JVM with a dump, so a refusal is a plain exit. */
  public static void premain(@Nullable String arguments, Instrumentation given) {
    if (arguments != null && !arguments.isEmpty()) {
      stop("The agent takes no arguments. Give settings as properties: -Dringway.NAME=VALUE.");
    }
    if (AgentHandle.instrumentation() != null) {
      return; // Named twice, as when one launcher runs another.
    }
    AgentHandle.keep(given);
    try {
      if (!StandAside.isNeeded()) {
        start(given);
      }
    } catch (InvalidSettingException e) {
      stop(String.valueOf(e.getMessage()));
    } catch (RuntimeException | LinkageError e) {
      StandAside.because("the agent failed: " + e);
    }
  }

  private static void start(Instrumentation given) {
    Preloader.begin();
    Settings settings = Boot.givenSettings();
    boolean sockets = settings == null || settings.get(Setting.SOCKETS);
    Class<?>[] loaded = given.getAllLoadedClasses();
    ProviderChoice.propose(loaded);
    Diverter.install(given, sockets, loaded);
  }

  private static void stop(String message) {
    StandAside.say(message);
    System.exit(1);
  }
}
