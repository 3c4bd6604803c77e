package io.ringway.internal.os;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.internal.jdk.JdkInternals;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A proof counts only for its own socket, and only on the control socket that it was made for. */
class HolderProofTest {
  private final Deque<AutoCloseable> opened = new ArrayDeque<>();
  private Linux linux;
  private SocketChannel client;
  private SocketChannel server;

  private record Control(ControlSocket prover, ControlSocket checker) {}

  @BeforeEach
  void connect() throws IOException {
    linux = Linux.load();
    try (ServerSocketChannel listener = ServerSocketChannel.open()) {
      listener.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      client = keep(SocketChannel.open(listener.getLocalAddress()));
      server = keep(listener.accept());
    }
  }

  @AfterEach
  void close() throws Exception {
    for (AutoCloseable each : opened) {
      each.close();
    }
  }

  @Test
  void theHoldersProofCounts() throws IOException {
    Control control = control();

    assertThat(isOfClient(prove(client, control), control)).isTrue();
    assertThat(linux.sharesPidNamespace(control.checker)).isTrue();
  }

  @Test
  void aProofOfAnotherSocketDoesNot() throws IOException {
    Control control = control();

    assertThat(isOfClient(prove(server, control), control)).isFalse();
  }

  @Test
  void aProofThatIsPassedOnDoesNot() throws IOException {
    int shownToTheMiddle = prove(client, control());

    assertThat(isOfClient(shownToTheMiddle, control())).isFalse();
  }

  @Test
  void aProofDoesNotKeepItsSocketOpen() throws IOException {
    Control control = control();
    int proof = prove(client, control);
    InetSocketAddress local = (InetSocketAddress) client.getLocalAddress();
    InetSocketAddress remote = (InetSocketAddress) client.getRemoteAddress();

    client.close();

    assertThat(server.read(ByteBuffer.allocate(1))).isEqualTo(-1);
    assertThat(linux.isProofOf(proof, control.checker, local, remote)).isFalse();
  }

  private int prove(SocketChannel held, Control control) throws IOException {
    int proof = linux.proveHolding(JdkInternals.descriptorOf(held), control.prover);
    keep(() -> linux.close(proof));
    return proof;
  }

  private boolean isOfClient(int proof, Control control) throws IOException {
    return linux.isProofOf(
        proof,
        control.checker,
        (InetSocketAddress) client.getLocalAddress(),
        (InetSocketAddress) client.getRemoteAddress());
  }

  private Control control() throws IOException {
    String name = "ringway-test/" + UUID.randomUUID();
    try (ControlListener listener = linux.listen(name)) {
      return new Control(keep(linux.connect(name)), keep(listener.accept()));
    }
  }

  private <T extends AutoCloseable> T keep(T resource) {
    opened.push(resource);
    return resource;
  }
}
