package io.ringway.conformance.pressure;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Arenas;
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
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class MappingsIT {
  private static final int LIMIT = 1200;

  @TempDir private Path folder;

  @ParameterizedTest
  @ValueSource(ints = {0, LIMIT / 2})
  void moreSocketsThanTheLimitAllGetRings(int mappings) throws Exception {
    try (Child child = start(Crowded.class, mappings)) {
      assertThat(Integer.parseInt(child.nextLine()))
          .as("Ringway's, for both ends")
          .isBetween(4, 2 * Arenas.MOST_MAPPINGS_PER_PEER);
      assertThat(Integer.parseInt(child.nextLine())).as("all").isLessThan(LIMIT - LIMIT / 4);
    }
  }

  @Test
  void nearTheLimitANewPeerStaysOnTheKernelUntilMappingsAreFreed() throws Exception {
    try (Child child = start(NearTheLimit.class, LIMIT - LIMIT / 4)) {
      assertThat(child.finish())
          .containsExactly(Reason.NO_MAPPINGS.key(), "0 mappings", "on rings again");
    }
  }

  /** The child reads its limit from a file that only its own mount namespace has. */
  private Child start(Class<?> main, int mappings) throws IOException {
    Prerequisite.run("the right to make a mount namespace", "unshare", "--mount", "true");
    Path limit = Files.writeString(folder.resolve("limit"), LIMIT + "\n");
    String mount = "mount --bind " + limit + " /proc/sys/vm/max_map_count && exec \"$@\"";
    Jvm jvm = Jvm.on(Jdk.first()).ringway().set("upgrade", "eager");
    jvm = jvm.prefix(List.of("unshare", "--mount", "sh", "-c", mount, "sh"));
    return jvm.start(main, mappings, limit);
  }

  static final class Crowded {
    private Crowded() {}

    public static void main(String[] arguments) throws Exception {
      Ballast.mapUpTo(arguments);
      List<RingPair> open = new ArrayList<>();
      while (open.size() < LIMIT / 2 + 1) {
        open.add(RingPair.open());
      }
      System.out.println(Arenas.own().mappings().size());
      System.out.println(Ballast.mappings());
    }
  }

  static final class NearTheLimit {
    private NearTheLimit() {}

    public static void main(String[] arguments) throws Exception {
      Ballast.mapUpTo(arguments);
      System.out.println(reasonOfANewConnection());
      System.out.println(Arenas.own().mappings().size() + " mappings");
      Ballast.mapped.clear();
      Await.until(
          "Ringway sees that mappings are free",
          () -> {
            System.gc();
            Thread.sleep(100);
            return !reasonOfANewConnection().equals(Reason.NO_MAPPINGS.key());
          });
      RingPair.open().close();
      System.out.println("on rings again");
    }

    private static String reasonOfANewConnection() throws Exception {
      try (ServerSocketChannel listener = ServerSocketChannel.open()) {
        listener.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        try (SocketChannel client = SocketChannel.open(listener.getLocalAddress());
            SocketChannel server = listener.accept()) {
          ProcessStats stats = ProcessStats.own();
          List<String> outcomes = List.of(Reason.NO_MAPPINGS.key(), Reason.NONE.key());
          Await.until(
              "the upgrade is decided",
              () -> {
                client.write(ByteBuffer.allocate(1));
                server.read(ByteBuffer.allocate(1));
                return outcomes.contains(stats.rowOf(client).reason());
              });
          return stats.rowOf(client).reason();
        }
      }
    }
  }

  /** The program's own mappings. */
  private static final class Ballast {
    static final List<ByteBuffer> mapped = new ArrayList<>();

    static void mapUpTo(String[] countAndFile) throws IOException {
      try (var file = FileChannel.open(Path.of(countAndFile[1]))) {
        for (int i = mappings(); i < Integer.parseInt(countAndFile[0]); i++) {
          mapped.add(file.map(FileChannel.MapMode.READ_ONLY, 0, 1));
        }
      }
    }

    static int mappings() throws IOException {
      return Files.readAllLines(Path.of("/proc/self/maps")).size();
    }
  }
}
