package io.ringway.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.benchmarks.workload.Background;
import io.ringway.benchmarks.workload.Gate;
import io.ringway.benchmarks.workload.Protocol;
import io.ringway.benchmarks.workload.Waiting;
import io.ringway.benchmarks.workload.socket.Endpoint;
import io.ringway.benchmarks.workload.socket.Server;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClientsTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "TCP,SELECTOR,64",
    "TCP,BLOCKING,1",
    "TCP,SPIN,64",
    "UNIX,SELECTOR,1m",
    "UNIX,BLOCKING,100000",
    "UDP,SELECTOR,65507",
    "UDP,BLOCKING,64",
    "UDP,SPIN,64"
  })
  void oneServerAnswersBothClients(Protocol protocol, Waiting waiting, String size)
      throws IOException {
    try (Server server = Server.bind(anyEndpoint(protocol), waiting, new Gate())) {
      Background.start("server", server::serve);
      String[] options = {"--wait=" + waiting, "--size=" + size};

      Invocation pingPong = run("ping-pong", server.endpoint(), options);
      Invocation throughput = run("throughput", server.endpoint(), options);

      assertThat(pingPong.err() + throughput.err()).isEmpty();
      assertThat(pingPong.out()).containsPattern("[1-9][\\d,]* round trips").contains("p99.9");
      assertThat(throughput.out()).containsPattern("[1-9][\\d,]* messages delivered");
    }
  }

  @Test
  void fixedRateSendsRateTimesSecondsMessages() throws IOException {
    try (Server server = Server.bind(anyEndpoint(Protocol.TCP), Waiting.SELECTOR, new Gate())) {
      Background.start("server", server::serve);

      assertThat(run("ping-pong", server.endpoint(), "--rate=1000").out())
          .contains("\n20 round trips");
      assertThat(run("throughput", server.endpoint(), "--rate=1000").out())
          .contains("\n20 messages delivered", "; 0 lost");
    }
  }

  @Test
  void absentServerIsOneLineThatNamesIt() {
    Invocation run = run("ping-pong", anyEndpoint(Protocol.UNIX));

    assertThat(run.status()).isEqualTo(1);
    assertThat(run.err()).contains(folder.toString()).hasLineCount(1);
  }

  @Test
  void takenPortIsOneLineThatNamesIt() throws IOException {
    try (ServerSocketChannel taken =
        ServerSocketChannel.open().bind(anyEndpoint(Protocol.TCP).address())) {
      int port = taken.socket().getLocalPort();

      Invocation run = Invocation.of("server", "--port=" + port);

      assertThat(run.status()).isEqualTo(1);
      assertThat(run.err()).contains("cannot listen on tcp", "port " + port).hasLineCount(1);
    }
  }

  private Endpoint anyEndpoint(Protocol protocol) {
    return new Endpoint(
        protocol,
        protocol == Protocol.UNIX
            ? UnixDomainSocketAddress.of(folder.resolve("socket"))
            : new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
  }

  private static Invocation run(String command, Endpoint server, String... options) {
    List<String> args =
        new ArrayList<>(
            List.of(
                command, "--seconds=0.02", "--warm-up=0.001", "--protocol=" + server.protocol()));
    args.add(
        server.address() instanceof InetSocketAddress inet
            ? "--port=" + inet.getPort()
            : "--address=" + server.address());
    args.addAll(List.of(options));
    return Invocation.of(args.toArray(String[]::new));
  }
}
