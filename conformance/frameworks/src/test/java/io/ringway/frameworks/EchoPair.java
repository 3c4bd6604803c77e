package io.ringway.frameworks;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import io.ringway.conformance.harness.ProcessStats;
import io.ringway.internal.stats.parser.Row;

/** Where and how the two ends of an {@link Echo} run. The server listens on {@code host}. */
record EchoPair(Jvm server, Jvm client, String host) {
  static EchoPair onLoopback(Jdk jdk) {
    return new EchoPair(Launcher.on(jdk), Launcher.on(jdk), "127.0.0.1");
  }

  /** Gives both ends these JVM options. */
  EchoPair option(String... options) {
    return new EchoPair(server.option(options), client.option(options), host);
  }

  /** Runs until a whole round has bypassed the kernel on the given path, then ends both sides. */
  void assertEchoesOver(String path, Class<? extends Echo> echo) throws Exception {
    try (Child serving = server.start(EchoProgram.class, echo.getName(), host, 0);
        Child calling =
            client.start(EchoProgram.class, echo.getName(), host, serving.ask("port"))) {
      // Some clients open no channel, and so publish no stats, before their first request.
      calling.ask("round");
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
}
