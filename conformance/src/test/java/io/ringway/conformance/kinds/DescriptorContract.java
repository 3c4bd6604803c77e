package io.ringway.conformance.kinds;

import static io.ringway.conformance.kinds.Endpoint.randomBytes;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Background;
import java.io.File;
import java.io.IOException;
import java.net.SocketException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * These sockets are known by the numbers of their descriptors, which the kernel gives out again.
 */
class DescriptorContract extends Fixture {
  private static final int PAIRS = 16;

  /** What a process may come to need once, however many sockets it has. */
  private static final int SHARED_DESCRIPTORS = 6;

  static Stream<Kind> kinds() {
    return Stream.of(Kind.SOCKET, Kind.ASYNC, Kind.EPOLL);
  }

  @ParameterizedTest
  @MethodSource("kinds")
  void aSocketHoldsOneDescriptorEvenAfterItHasWaited(Kind kind) throws Exception {
    waitInBothEnds(pair(kind));
    int before = descriptors().size();

    for (int i = 0; i < PAIRS; i++) {
      waitInBothEnds(pair(kind));
    }

    Await.until(
        "there is one descriptor for each socket",
        () -> descriptors().size() <= before + 2 * PAIRS + SHARED_DESCRIPTORS);
  }

  @Test
  void aSocketHoldsOneDescriptorEvenAfterItsWriteHasWaited() throws Exception {
    byte[] flood = new byte[FLOOD_BYTES];
    List<Pair<Endpoint>> pairs = new ArrayList<>();
    for (int i = 0; i <= SHARED_DESCRIPTORS; i++) {
      pairs.add(pair(Kind.SOCKET));
    }
    int before = descriptors().size();

    for (Pair<Endpoint> pair : pairs) {
      Background<?> writer = Background.blockedIn(() -> writeAll(pair.near(), flood));
      pair.near().shutdownOutput();
      assertThatThrownBy(writer::result).isInstanceOf(SocketException.class);
    }

    Await.until(
        "no socket has another descriptor",
        () -> descriptors().size() <= before + SHARED_DESCRIPTORS);
  }

  @ParameterizedTest
  @MethodSource("kinds")
  void filesThatTakeTheNumbersOfClosedSocketsAreFiles(Kind kind, @TempDir Path folder)
      throws Exception {
    Pair<Endpoint> pair = pair(kind);
    pair.near().send("left unread");
    Map<String, String> before = descriptors();
    pair.close();
    Await.until("the sockets have given up their numbers", () -> closedSince(before) >= 2);

    for (int i = 0; i == 0 || !freedSince(before).isEmpty(); i++) {
      Path path = folder.resolve("file" + i);
      FileChannel file = own(FileChannel.open(path, CREATE_NEW, READ, WRITE));
      byte[] bytes = randomBytes(100 + i);
      ByteBuffer back = ByteBuffer.allocate(bytes.length);
      assertThat(file.write(ByteBuffer.wrap(bytes))).isEqualTo(bytes.length);
      assertThat(file.position(0).read(back)).isEqualTo(bytes.length);
      assertThat(back.flip()).isEqualTo(ByteBuffer.wrap(bytes));
      assertThat(path).hasBinaryContent(bytes);
    }
  }

  @ParameterizedTest
  @MethodSource("kinds")
  void socketsThatTakeTheNumbersOfClosedOnesGetNoneOfTheirBytes(Kind kind) throws Exception {
    for (Kind next : Kind.values()) {
      try (Pair<Endpoint> old = pair(kind)) {
        old.near().send("stale");
        old.far().send("stale");
      }
      try (Pair<Endpoint> fresh = pair(next)) {
        transfer(fresh.near(), fresh.far(), 1_000);
        fresh.far().shutdownOutput();
        assertThat(fresh.near().isAtEnd()).isTrue();
      }
    }
  }

  @ParameterizedTest
  @MethodSource("kinds")
  void aUnixSocketThatTakesTheNumberOfAClosedSocketIsLeftAlone(Kind kind, @TempDir Path folder)
      throws Exception {
    var address = UnixDomainSocketAddress.of(folder.resolve("s"));
    ServerSocketChannel server =
        own(ServerSocketChannel.open(StandardProtocolFamily.UNIX)).bind(address);
    try (Pair<Endpoint> old = pair(kind)) {
      old.near().send("stale");
    }

    Pair<Endpoint> unix =
        own(
            new Pair<>(
                new ChannelEnd(SocketChannel.open(address)), new ChannelEnd(server.accept())));

    for (int i = 0; i < 20; i++) {
      unix.greet();
    }
  }

  private static Object writeAll(Endpoint end, byte[] bytes) throws Exception {
    end.write(bytes);
    return end;
  }

  private static void waitInBothEnds(Pair<Endpoint> pair) throws Exception {
    Background<String> near = Background.blockedIn(() -> pair.near().receive(1));
    Background<String> far = Background.blockedIn(() -> pair.far().receive(1));
    pair.near().send(">");
    pair.far().send("<");
    assertThat(near.result() + far.result()).isEqualTo("<>");
  }

  private static long closedSince(Map<String, String> before) {
    Map<String, String> now = descriptors();
    return before.values().stream()
        .filter(target -> target.startsWith("socket:") && !now.containsValue(target))
        .count();
  }

  /** The numbers that were sockets and are now unused. */
  private static List<String> freedSince(Map<String, String> before) {
    return before.keySet().stream()
        .filter(number -> before.get(number).startsWith("socket:"))
        .filter(number -> !Files.isSymbolicLink(Path.of("/proc/self/fd", number)))
        .toList();
  }

  /** What each open number stands for. */
  private static Map<String, String> descriptors() {
    Map<String, String> targets = new HashMap<>();
    for (String number : new File("/proc/self/fd").list()) {
      try {
        targets.put(number, Files.readSymbolicLink(Path.of("/proc/self/fd", number)).toString());
      } catch (IOException closedSince) {
        // The listing's own descriptor, for one.
      }
    }
    return targets;
  }
}
