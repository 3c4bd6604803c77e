package io.ringway.frameworks;

import io.ringway.conformance.harness.Jdk;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Tag("slow")
class HttpIT {
  static List<Class<? extends Echo>> frameworks() {
    return List.of(GrpcEcho.class, JettyEcho.class, TomcatEcho.class, JdkHttpEcho.class);
  }

  @ParameterizedTest
  @MethodSource("frameworks")
  void requestsRunOverRings(Class<? extends Echo> framework) throws Exception {
    EchoPair.onLoopback(Jdk.first()).assertEchoesOver("shm", framework);
  }

  @ParameterizedTest
  @MethodSource("frameworks")
  void requestsRunOverRingsOnTheLastJdk(Class<? extends Echo> framework) throws Exception {
    EchoPair.onLoopback(Jdk.last()).assertEchoesOver("shm", framework);
  }

  @Test
  void urlConnectionsRunOverRingsOnceSocketsAreSwitchedOn() throws Exception {
    EchoPair.onLoopback(Jdk.first())
        .option("-Dringway.sockets=true")
        .assertEchoesOver("shm", UrlConnectionEcho.class);
  }
}
