package io.ringway.conformance.pressure;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import io.ringway.conformance.harness.Prerequisite;
import io.ringway.conformance.harness.ProcessStats;
import io.ringway.conformance.harness.RingPair;
import io.ringway.internal.stats.Reason;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class MappingsIT {
  private static final int LIMIT = 1200;

  /** The child reads its limit from a file that only its own mount namespace has. */
  @ParameterizedTest
  @ValueSource(ints = {0, LIMIT / 3})
  void nearTheLimitConnectionsStayOnTheKernelUntilOthersClose(int programsOwn, @TempDir Path folder)
      throws Exception {
    Prerequisite.run("the right to make a mount namespace", "unshare", "--mount", "true");
    Path limit = Files.writeString(folder.resolve("limit"), LIMIT + "\n");
    String mount = "mount --bind " + limit + " /proc/sys/vm/max_map_count && exec \"$@\"";
    Jvm jvm = Jvm.on(Jdk.first()).ringway().set("upgrade", "eager");
    jvm = jvm.prefix(List.of("unshare", "--mount", "sh", "-c", mount, "sh"));
    try (Child child = jvm.start(Connector.class, programsOwn, limit)) {
      assertThat(child.nextLine()).isEqualTo(Reason.NO_MAPPINGS.key());
      assertThat(Integer.parseInt(child.nextLine())).as("Ringway's").isBetween(10, LIMIT / 2);
      assertThat(Integer.parseInt(child.nextLine())).as("all").isLessThan(LIMIT - LIMIT / 8);
      assertThat(child.nextLine()).isEqualTo("on rings again");
    }
  }

  public static final class Connector {
    private static final List<ByteBuffer> mapped = new ArrayList<>();

    public static void main(String[] arguments) throws Exception {
      try (var file = FileChannel.open(Path.of(arguments[1]))) {
        while (mapped.size() < Integer.parseInt(arguments[0])) {
          mapped.add(file.map(FileChannel.MapMode.READ_ONLY, 0, 1));
        }
      }
      RingPair.open().close();
      ProcessStats stats = ProcessStats.own();
      ServerSocketChannel listener = ServerSocketChannel.open();
      listener.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      List<SocketChannel> open = new ArrayList<>();
      String reason = "";
      while (open.size() < LIMIT && !reason.equals(Reason.NO_MAPPINGS.key())) {
        SocketChannel client = SocketChannel.open(listener.getLocalAddress());
        SocketChannel server = listener.accept();
        open.addAll(List.of(client, server));
        client.write(ByteBuffer.allocate(1));
        server.read(ByteBuffer.allocate(1));
        reason = stats.rowOf(client).reason();
      }
      System.out.println(reason);
      System.out.println(mappings("memfd:ringway"));
      System.out.println(mappings(""));
      for (SocketChannel channel : open) {
        channel.close();
      }
      Await.until("the links are gone", () -> mappings("memfd:ringway-link") == 0);
      RingPair.open().close();
      System.out.println("on rings again");
    }

    private static long mappings(String name) throws IOException {
      return Files.readAllLines(Path.of("/proc/self/maps")).stream()
          .filter(line -> line.contains(name))
          .count();
    }
  }
}
