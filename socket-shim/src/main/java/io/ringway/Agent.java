package io.ringway;

import io.ringway.internal.boot.Boot;
import io.ringway.internal.config.InvalidSettingException;
import io.ringway.internal.config.Setting;
import io.ringway.internal.config.Settings;
import io.ringway.internal.os.JdkInternals;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.channels.spi.SelectorProvider;
import org.jspecify.annotations.Nullable;

/** Switches Ringway on when the JVM is started with {@code -javaagent:ringway.jar}. */
final class Agent {
  private static final String PROVIDER_PROPERTY = "java.nio.channels.spi.SelectorProvider";

  private static volatile @Nullable Instrumentation instrumentation;

  private Agent() {}

  /** An exception from here would abort the JVM with a dump, so a refusal is a plain exit. */
  public static void premain(@Nullable String arguments, Instrumentation given) {
    if (arguments != null && !arguments.isEmpty()) {
      stop("The agent takes no arguments. Give settings as properties: -Dringway.NAME=VALUE.");
    }
    if (instrumentation != null) {
      return; // Named twice, as when one launcher runs another.
    }
    instrumentation = given;
    Preloader.begin();
    try {
      start(Boot.settings());
    } catch (InvalidSettingException e) {
      stop(String.valueOf(e.getMessage()));
    }
  }

  /** Null unless the JVM was started with the agent. */
  static @Nullable Instrumentation instrumentation() {
    return instrumentation;
  }

  private static void start(Settings settings) {
    if (!JdkInternals.isReachable()) {
      say(
          "Nothing is accelerated, because the module jdk.unsupported is not loaded."
              + " Give --add-modules=jdk.unsupported to java, and to jlink if you use it.");
      return;
    }
    chooseProvider();
    if (settings.get(Setting.SOCKETS)) {
      SocketFactories.install();
    }
  }

  private static void chooseProvider() {
    String ours = RingwaySelectorProvider.class.getName();
    String chosen = System.getProperty(PROVIDER_PROPERTY, ours);
    if (chosen.equals(ours)) {
      System.setProperty(PROVIDER_PROPERTY, ours);
      chosen = SelectorProvider.provider().getClass().getName();
    }
    if (!chosen.equals(ours)) {
      say(
          "Channels are not accelerated, because another provider was already chosen: "
              + chosen
              + ". Put Ringway's -javaagent before any other, and leave "
              + PROVIDER_PROPERTY
              + " unset.");
    }
  }

  private static void stop(String message) {
    say(message);
    System.exit(1);
  }

  // Not a logger: starting one this early would fix the log manager before the program chose it.
  private static void say(String message) {
    System.err.println("ringway: " + message);
  }

  /** A class of its own, so that verifying the agent loads none of the socket classes. */
  private static final class SocketFactories {
    @SuppressWarnings("deprecation") // Nothing else reaches a program's `new Socket()`.
    static void install() {
      var provider = new RingwaySelectorProvider();
      try {
        ProxyRouter router = ProxyRouter.find();
        // Clients first: our listeners can accept only into our sockets.
        Socket.setSocketImplFactory(
            () -> new ClientSocketImpl(provider, ProxyRouter.callerWantsNoProxy() ? null : router));
        ServerSocket.setSocketFactory(() -> new ListenerSocketImpl(provider));
      } catch (IOException e) {
        say("ringway.sockets cannot take effect: " + e.getMessage());
      }
    }
  }
}
