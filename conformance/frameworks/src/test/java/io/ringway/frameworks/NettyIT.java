package io.ringway.frameworks;

import io.ringway.conformance.harness.Command;
import io.ringway.conformance.harness.FabricHosts;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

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

  private static void assertTlsRunsOver(String path, EchoPair pair) throws Exception {
    pair.option(
            "-Djavax.net.ssl.keyStore=" + keys,
            "-Djavax.net.ssl.keyStorePassword=" + PASSWORD,
            "-Djavax.net.ssl.trustStore=" + keys,
            "-Djavax.net.ssl.trustStorePassword=" + PASSWORD)
        .assertEchoesOver(path, NettyTlsEcho.class);
  }
}
