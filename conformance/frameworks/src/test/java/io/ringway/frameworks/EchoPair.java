package io.ringway.frameworks;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import io.ringway.conformance.harness.ProcessStats;
import io.ringway.internal.stats.parser.Row;
import java.io.IOException;
import java.util.List;

/**
 * Where and how the two ends of an {@link Echo} run. The server listens on {@code host}.
 *
 * @param classPath the ends' class path, or null for that of the tests
 * @param loop a class that a thread of each end must be in, or null
 */
public record EchoPair(Jvm server, Jvm client, String host, String classPath, String loop) {
  public EchoPair(Jvm server, Jvm client, String host) {
    this(server, client, host, null, null);
  }

  public static EchoPair onLoopback(Jdk jdk) {
    return new EchoPair(Launcher.on(jdk), Launcher.on(jdk), "127.0.0.1");
  }

  /** Gives both ends these JVM options. */
  public EchoPair option(String... options) {
    return new EchoPair(server.option(options), client.option(options), host, classPath, loop);
  }

  public EchoPair onClassPath(String classPath) {
    return new EchoPair(server, client, host, classPath, loop);
  }

  /** Names the class of an event loop, so that a library cannot pass on another transport. */
  public EchoPair loopingIn(String loop) {
    return new EchoPair(server, client, host, classPath, loop);
  }

  /** Runs until a whole round has bypassed the kernel on the given path, then ends both sides. */
  public void assertEchoesOver(String path, Class<? extends Echo> echo) throws Exception {
    try (Child serving = start(server, echo, "0");
        Child calling = start(client, echo, serving.ask("port"))) {
      // Some clients open no channel, and so publish no stats, before their first request.
      calling.ask("round");
      awaitLoop(serving);
      awaitLoop(calling);
      Traffic.repeatUntil(
          Traffic.Round::bypassedTheKernel,
          () -> Long.parseLong(calling.ask("round")),
          serving,
          calling);
      assertThat(ProcessStats.of(calling).connections()).extracting(Row::path).contains(path);
      calling.finish();
      serving.finish();
    }
  }

  private Child start(Jvm jvm, Class<? extends Echo> echo, String port) throws IOException {
    String main = EchoProgram.class.getName();
    if (classPath == null) {
      return jvm.start(main, echo.getName(), host, port);
    }
    // The last -cp wins, so this one goes where the main class would.
    return jvm.start("-cp", classPath, main, echo.getName(), host, port);
  }

  private void awaitLoop(Child end) throws Exception {
    if (loop != null) {
      Await.until(
          "a thread is in " + loop, () -> List.of(end.ask("classes").split(" ")).contains(loop));
    }
  }
}
