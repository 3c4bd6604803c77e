package io.ringway.internal.os;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class ControlSocketTest {
  private static final int[] NO_FDS = {};

  private final String name = "ringway-test/" + UUID.randomUUID();
  private final List<Integer> received = new ArrayList<>();
  private Linux linux;
  private ControlListener listener;
  private ControlSocket client;
  private ControlSocket server;

  @BeforeEach
  void connect() throws IOException {
    linux = Linux.load();
    listener = linux.listen(name);
    client = linux.connect(name);
    server = listener.accept();
  }

  @AfterEach
  void close() {
    client.close();
    server.close();
    listener.close();
    received.forEach(linux::close);
  }

  @Test
  void nameHasOneListenerUntilItCloses() throws IOException {
    long sockets = ProcFs.descriptors("socket:");
    assertThat(linux.listen(name)).isNull();
    assertThat(listener.accept()).isNull();
    listener.close();
    assertThat(linux.connect(name)).isNull();
    listener = linux.listen(name);
    assertThat(listener).isNotNull();
    assertThat(ProcFs.descriptors("socket:")).isLessThanOrEqualTo(sockets);
  }

  @Test
  void longestNameIsBoundExactly() throws IOException {
    String longest = name + "x".repeat(106 - name.length());
    try (ControlListener bound = linux.listen(longest)) {
      assertThat(bound).isNotNull();
      assertThat(
              Files.readString(
                  Path.of("/proc/net/unix"), java.nio.charset.StandardCharsets.ISO_8859_1))
          .contains("@" + longest + "\n");
    }
    assertThatThrownBy(() -> linux.listen(longest + "x")).hasMessageContaining("106");
  }

  @Test
  void connectToAFullBacklogReturnsAtOnce() throws IOException {
    int queued = 0;
    for (ControlSocket socket; queued < 1000 && (socket = linux.connect(name)) != null; queued++) {
      socket.close();
    }
    assertThat(queued).isBetween(1, 999);
  }

  @Test
  void bothEndsKnowTheirPeerAndAreCloseOnExec() throws IOException {
    for (ControlSocket end : List.of(client, server)) {
      assertThat(end.peerUid()).isEqualTo(linux.uid());
      assertThat(end.peerPid()).isEqualTo(ProcessHandle.current().pid());
      assertThat(ProcFs.isCloseOnExec(end.fd())).isTrue();
    }
    assertThat(ProcFs.isCloseOnExec(listener.fd())).isTrue();
  }

  @Test
  void descriptorsArriveInOrderWithTheFirstByte() throws IOException {
    int[] fds = {linux.createSealedMemory("test", 1), linux.createEventFd(), linux.createEventFd()};
    assertThat(client.send(ByteBuffer.allocate(2), fds)).isEqualTo(2);
    Arrays.stream(fds).forEach(linux::close);

    assertThat(receive(1)).isOne();
    assertThat(received).map(linux::isEventFd).containsExactly(false, true, true);
    assertThat(ProcFs.isCloseOnExec(received.get(0))).isTrue();
    assertThat(receive(1)).isOne();
    assertThat(received).hasSize(3);
  }

  @Test
  void failingConsumerLeaksNoDescriptor() throws IOException {
    int memory = linux.createSealedMemory(name, 1);
    client.send(ByteBuffer.allocate(1), new int[] {memory, memory, memory});
    linux.close(memory);
    assertThatThrownBy(
            () ->
                server.receive(
                    ByteBuffer.allocate(1),
                    fd -> {
                      linux.close(fd);
                      throw new IllegalStateException();
                    }))
        .isInstanceOf(IllegalStateException.class);
    assertThat(ProcFs.descriptors(name)).isZero();
  }

  @Test
  void bytesSurviveAFullSocket() throws IOException {
    byte[] bytes = new byte[8 << 20];
    new Random(1).nextBytes(bytes);
    ByteBuffer out = ByteBuffer.wrap(bytes);
    ByteBuffer in = ByteBuffer.allocate(bytes.length);
    int timesFull = 0;
    while (in.hasRemaining()) {
      if (client.send(out, NO_FDS) == 0) {
        timesFull += out.hasRemaining() ? 1 : 0;
        server.receive(in, received::add);
      }
    }
    assertThat(timesFull).isPositive();
    assertThat(Arrays.mismatch(in.array(), bytes)).isEqualTo(-1);
  }

  @Test
  void peerThatLeftInputUnreadEndsTheStreamAfterItsLastBytes() throws IOException {
    assertThat(receive(8)).isZero();
    server.send(ByteBuffer.allocate(1), NO_FDS);
    client.send(ByteBuffer.allocate(3), NO_FDS);
    client.close();
    assertThat(List.of(receive(8), receive(8), receive(8))).containsExactly(3, -1, -1);
    assertThatThrownBy(() -> server.send(ByteBuffer.allocate(1), NO_FDS))
        .isInstanceOfSatisfying(
            ErrnoException.class, e -> assertThat(e.errno()).isEqualTo(ErrnoException.EPIPE));
  }

  @Test
  void closedSocketNeverTouchesItsOldNumber() throws IOException {
    client.close();
    int successor = linux.createEventFd();
    received.add(successor);
    client.close();
    assertThatThrownBy(() -> client.send(ByteBuffer.allocate(1), NO_FDS))
        .isInstanceOf(ClosedChannelException.class);
    assertThat(linux.isEventFd(successor)).isTrue();
  }

  private int receive(int room) throws IOException {
    return server.receive(ByteBuffer.allocate(room), received::add);
  }
}
