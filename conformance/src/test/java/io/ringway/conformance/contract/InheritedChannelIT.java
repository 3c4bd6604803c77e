package io.ringway.conformance.contract;

import static io.ringway.conformance.contract.Io.awaitReady;
import static io.ringway.conformance.contract.Io.drain;
import static io.ringway.conformance.contract.Io.receive;
import static io.ringway.conformance.contract.Io.send;
import static java.nio.channels.SelectionKey.OP_READ;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import io.ringway.conformance.harness.Variant;
import java.net.ServerSocket;
import java.nio.channels.SocketChannel;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A program started as inetd would start it, with a connection for its standard input. */
class InheritedChannelIT extends Contract {
  @ParameterizedTest
  @EnumSource(names = {"JDK", "STRIDING"})
  void theInheritedConnectionIsSelectable(Variant variant) throws Exception {
    ServerSocket server = listener().socket();
    server.setSoTimeout((int) Await.PATIENCE.toMillis());
    String connected = "exec \"$@\" <>/dev/tcp/127.0.0.1/" + server.getLocalPort();
    Jvm jvm = variant.on(Jdk.last()).prefix(List.of("bash", "-c", connected, "bash"));
    Child child = own(jvm.start(Service.class));
    SocketChannel peer = own(server.accept()).getChannel();

    send(peer, "ping");

    assertThat(drain(peer)).as(child.standardError()).asString(UTF_8).isEqualTo("ping true");
    assertThat(child.awaitExit()).isZero();
  }

  static final class Service {
    private Service() {}

    public static void main(String[] arguments) throws Exception {
      try (SocketChannel channel = (SocketChannel) System.inheritedChannel()) {
        awaitReady(channel, OP_READ);
        send(channel, receive(channel, 4) + " " + channel.equals(System.inheritedChannel()));
      }
    }
  }
}
