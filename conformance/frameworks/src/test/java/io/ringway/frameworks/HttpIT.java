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
    return List.of(
        JettyEcho.class,
        TomcatEcho.class,
        TomcatEcho.Nio2.class,
        JdkHttpEcho.class,
        UrlConnectionEcho.class);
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
  void grpcRunsOverRingsOnItsNativeTransport() throws Exception {
    assertGrpcRunsOnEpoll(Jdk.first());
  }

  @Test
  void grpcRunsOverRingsOnItsNativeTransportOnTheLastJdk() throws Exception {
    assertGrpcRunsOnEpoll(Jdk.last());
  }

  private static void assertGrpcRunsOnEpoll(Jdk jdk) throws Exception {
    EchoPair.onLoopback(jdk)
        .loopingIn("io.grpc.netty.shaded.io.netty.channel.epoll.EpollIoHandler")
        .assertEchoesOver("shm", GrpcEcho.class);
  }
}
