package io.ringway.conformance.traffic;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Arenas;
import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Programs whose calls overlap an upgrade, or outlive a peer. */
@Tag("slow")
class OverlapIT {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
  private static final int BIG_WRITE_BYTES = 32 << 20;

  @Test
  @Tag("smoke")
  void blockingWriteIsWholeWhileAnotherThreadAwaitsTheSwitch() throws Exception {
    try (ServerSocket plain = new ServerSocket(0, 1, LOOPBACK);
        Child writer = eager().start(ReadsWhileWriting.class, plain.getLocalPort());
        Socket socket = plain.accept()) {
      assertThat(socket.getInputStream().transferTo(OutputStream.nullOutputStream()))
          .isEqualTo(BIG_WRITE_BYTES);
      assertThat(writer.nextLine()).isEqualTo(String.valueOf(BIG_WRITE_BYTES));
    }
  }

  @Test
  void selectorThatNeverSleepsLetsGoOfADeadPeer() throws Exception {
    try (Child server = eager().start(PollingServer.class)) {
      Path maps = Path.of("/proc/" + server.pid() + "/maps");
      try (Child client = eager().start(Chatterer.class, server.nextLine())) {
        Await.until("the selector watches a link", () -> eventFdsOfPeer(client) >= 4);
        assertThat(Files.readString(maps)).contains(Arenas.NAME);
      }
      Await.until(
          "the peer's memory is gone", () -> !Files.readString(maps).contains("memfd:ring"));
    }
  }

  /** Its service thread's, both relays', and the bell of the server's selector. */
  private static long eventFdsOfPeer(Child child) throws IOException {
    try (var descriptors = Files.list(Path.of("/proc/" + child.pid() + "/fdinfo"))) {
      return descriptors.filter(OverlapIT::isEventFd).count();
    }
  }

  private static boolean isEventFd(Path info) {
    try {
      return Files.readString(info).contains("eventfd-count");
    } catch (IOException closedMeanwhile) {
      return false;
    }
  }

  private static Jvm eager() {
    return Jvm.on(Jdk.first()).ringway().set("upgrade", "eager");
  }

  private static SocketChannel connect(String port) throws IOException {
    return SocketChannel.open(new InetSocketAddress(LOOPBACK, Integer.parseInt(port)));
  }

  public static final class ReadsWhileWriting {
    public static void main(String[] args) throws IOException {
      try (SocketChannel channel = connect(args[0])) {
        var unused = CompletableFuture.runAsync(() -> read(channel));
        System.out.println(channel.write(ByteBuffer.allocateDirect(BIG_WRITE_BYTES)));
      }
    }

    private ReadsWhileWriting() {}
  }

  public static final class Chatterer {
    public static void main(String[] args) throws Exception {
      try (SocketChannel channel = connect(args[0])) {
        while (channel.write(ByteBuffer.allocate(1)) == 1) {
          Thread.sleep(10);
        }
      }
    }

    private Chatterer() {}
  }

  public static final class PollingServer {
    public static void main(String[] args) throws Exception {
      try (ServerSocketChannel listener = ServerSocketChannel.open();
          Selector selector = Selector.open()) {
        System.out.println(
            listener.bind(new InetSocketAddress(LOOPBACK, 0)).socket().getLocalPort());
        SocketChannel channel = listener.accept();
        channel.configureBlocking(false).register(selector, SelectionKey.OP_READ);
        while (selector.isOpen()) {
          if (selector.selectNow(ignored -> {}) > 0 && !readsOn(channel)) {
            channel.close();
          }
          Thread.sleep(1);
        }
      }
    }

    private static boolean readsOn(SocketChannel channel) {
      try {
        return read(channel) >= 0;
      } catch (UncheckedIOException reset) {
        return false;
      }
    }

    private PollingServer() {}
  }

  private static int read(SocketChannel channel) {
    try {
      return channel.read(ByteBuffer.allocate(64));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
