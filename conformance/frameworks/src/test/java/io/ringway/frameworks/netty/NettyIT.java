package io.ringway.frameworks.netty;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.Command;
import io.ringway.conformance.harness.FabricHosts;
import io.ringway.conformance.harness.Jars;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import io.ringway.conformance.harness.ProcessStats;
import io.ringway.frameworks.Echo;
import io.ringway.frameworks.EchoPair;
import io.ringway.frameworks.Launcher;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NettyIT {
  private static final String PASSWORD = "for-tests";

  private static Path keys;

  @BeforeAll
  static void makeSelfSignedKey(@TempDir Path folder) throws IOException {
    keys = folder.resolve("keys.p12");
    Command.run(
        Jdk.running().home().resolve("bin/keytool").toString(),
        "-genkeypair",
        "-keyalg",
        "EC",
        "-dname",
        "CN=localhost",
        "-keystore",
        keys.toString(),
        "-storepass",
        PASSWORD);
  }

  @Test
  void tlsRunsOverRings() throws Exception {
    assertTlsRunsOver("shm", EchoPair.onLoopback(Jdk.first()));
  }

  @Test
  @Tag("slow")
  void tlsRunsOverRingsOnTheLastJdk() throws Exception {
    assertTlsRunsOver("shm", EchoPair.onLoopback(Jdk.last()));
  }

  @Test
  @Tag("slow")
  void tlsRunsOverRegularRingsBetweenTwoJdks() throws Exception {
    EchoPair pair = new EchoPair(Launcher.on(Jdk.last()), Launcher.on(Jdk.first()), "127.0.0.1");
    assertTlsRunsOver("shm", pair.option("-Dringway.rq=regular"));
  }

  @Test
  @Tag("slow")
  void tlsRunsOverTheFabricBetweenTwoHosts() throws Exception {
    try (FabricHosts hosts = new FabricHosts()) {
      Jvm server = hosts.onNear(Jvm.on(Jdk.first()).ringway());
      Jvm client = hosts.onFar(Jvm.on(Jdk.last()).ringway());
      assertTlsRunsOver("ucx", new EchoPair(server, client, FabricHosts.NEAR));
    }
  }

  @Test
  void tlsRunsOverRingsOnEpoll() throws Exception {
    withKeys(onEpoll(Jdk.first())).assertEchoesOver("shm", EpollEcho.Tls.class);
  }

  @Test
  @Tag("slow")
  void tlsRunsOverRingsOnEpollOnTheLastJdk() throws Exception {
    withKeys(onEpoll(Jdk.last())).assertEchoesOver("shm", EpollEcho.Tls.class);
  }

  @Test
  @Tag("slow")
  void fileRegionsRunOverRingsOnEpoll() throws Exception {
    onEpoll(Jdk.first()).assertEchoesOver("shm", EpollEcho.FromFiles.class);
  }

  @Test
  @Tag("slow")
  void unixDomainSocketsKeepWorkingBesideRingsOnEpoll() throws Exception {
    onEpoll(Jdk.first()).assertEchoesOver("shm", EpollEcho.BesideUnixDomain.class);
  }

  @ParameterizedTest
  @Tag("slow")
  @ValueSource(
      classes = {EpollEcho.Tls.class, EpollEcho.FromFiles.class, EpollEcho.BesideUnixDomain.class})
  void netty41RunsOverRingsOnEpoll(Class<? extends Echo> echo) throws Exception {
    withKeys(EchoPair.onLoopback(Jdk.first()))
        .onClassPath(netty41())
        // In 4.2 this class has no loop of its own.
        .loopingIn("io.netty.channel.epoll.EpollEventLoop")
        .assertEchoesOver("shm", echo);
  }

  @Test
  @Tag("slow")
  void netty41SleepsAfterAShutdownThatCutAWriteShort() throws Exception {
    try (Child child =
        Launcher.on(Jdk.first()).start("-cp", netty41(), ShutOutputProgram.class.getName())) {
      Await.until(
          "the channel writes to a ring",
          () -> {
            child.ask("greet");
            return ProcessStats.of(child).connections().stream()
                .anyMatch(row -> row.get("tx_accelerated_bytes") > 0);
          });

      assertThat(Long.parseLong(child.ask("shut"))).as("turns of the idle loop").isLessThan(20);
    }
  }

  private static String netty41() {
    Path target = Jars.built("conformance/frameworks/target");
    return target.resolve("test-classes") + ":" + target.resolve("netty-4.1/*");
  }

  private static EchoPair onEpoll(Jdk jdk) {
    return EchoPair.onLoopback(jdk).loopingIn("io.netty.channel.epoll.EpollIoHandler");
  }

  private static void assertTlsRunsOver(String path, EchoPair pair) throws Exception {
    withKeys(pair).assertEchoesOver(path, NettyTlsEcho.class);
  }

  private static EchoPair withKeys(EchoPair pair) {
    return pair.option(
        "-Djavax.net.ssl.keyStore=" + keys,
        "-Djavax.net.ssl.keyStorePassword=" + PASSWORD,
        "-Djavax.net.ssl.trustStore=" + keys,
        "-Djavax.net.ssl.trustStorePassword=" + PASSWORD);
  }
}
