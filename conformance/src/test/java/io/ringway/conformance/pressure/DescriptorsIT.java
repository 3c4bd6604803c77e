package io.ringway.conformance.pressure;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import io.ringway.conformance.harness.ProcessStats;
import io.ringway.conformance.harness.RingPair;
import io.ringway.internal.stats.Reason;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class DescriptorsIT {
  private static final int LIMIT = 512;

  @Test
  void manySelectorsKeepToTheBudgetAndAreStillWoken() throws Exception {
    assertThat(run(ManySelectors.class)).isBetween(1, LIMIT / 8);
  }

  @Test
  void theLastDescriptorsAreLeftToTheProgram() throws Exception {
    assertThat(run(NearlyFull.class)).as("connections that fit").isEqualTo(NearlyFull.SPARE / 2);
  }

  @Test
  void manyDatagramSocketsKeepToTheBudgetAndLeaveRoomForAPeer() throws Exception {
    assertThat(run(ManyNames.class)).isBetween(1, LIMIT / 8);
  }

  private static int run(Class<?> main) throws Exception {
    Jvm jvm = Jvm.on(Jdk.first()).ringway().set("upgrade", "eager").set("spin", 0);
    try (Child child = jvm.prefix(List.of("prlimit", "--nofile=" + LIMIT)).start(main)) {
      return Integer.parseInt(child.nextLine());
    }
  }

  /** Prints how many descriptors Ringway took for the selectors. */
  public static final class ManySelectors {
    public static void main(String[] arguments) throws Exception {
      RingPair pair = RingPair.open();
      pair.near().configureBlocking(false);
      List<Selector> selectors = new ArrayList<>();
      for (int i = 0; i < 100; i++) {
        selectors.add(Selector.open());
      }
      int before = new File("/proc/self/fd").list().length;
      for (Selector selector : selectors) {
        SelectionKey key = pair.near().register(selector, SelectionKey.OP_READ);
        selector.select(1);
        pair.far().write(ByteBuffer.allocate(1));
        Await.until("it is woken", () -> selector.select() > 0);
        pair.near().read(ByteBuffer.allocate(1));
        key.cancel();
        selector.selectNow();
      }
      System.out.println(new File("/proc/self/fd").list().length - before);
    }
  }

  /** Prints how many descriptors Ringway took for the sockets. */
  public static final class ManyNames {
    private static final int SOCKETS = 200;

    public static void main(String[] arguments) throws Exception {
      InetSocketAddress anyPort = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
      List<DatagramChannel> sockets =
          new ArrayList<>(List.of(DatagramChannel.open().bind(anyPort)));
      int before = new File("/proc/self/fd").list().length;
      for (int i = 0; i < SOCKETS; i++) {
        sockets.add(DatagramChannel.open().bind(anyPort));
      }
      RingPair.open().close();
      System.out.println(new File("/proc/self/fd").list().length - before - SOCKETS);
      for (DatagramChannel socket : sockets) {
        socket.close();
      }
    }
  }

  /** Prints how many connections, each with its reason, it made of its last descriptors. */
  public static final class NearlyFull {
    static final int SPARE = 20;

    public static void main(String[] arguments) throws Exception {
      RingPair.open().close();
      ProcessStats stats = ProcessStats.own();
      ServerSocketChannel listener = ServerSocketChannel.open();
      listener.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      List<AutoCloseable> held = new ArrayList<>();
      try {
        for (int i = 0; i < LIMIT; i++) {
          held.add(new FileInputStream("/dev/null"));
        }
      } catch (IOException noneLeft) {
        // Two more, for the JVM's own passing needs.
        for (int i = 0; i < SPARE + 2; i++) {
          held.remove(0).close();
        }
      }
      int made = 0;
      for (; made < SPARE / 2; made++) {
        SocketChannel client = SocketChannel.open(listener.getLocalAddress());
        held.add(client);
        held.add(listener.accept());
        Await.until(
            "it says why", () -> stats.rowOf(client).reason().equals(Reason.NO_DESCRIPTORS.key()));
      }
      System.out.println(made);
      for (AutoCloseable resource : held) {
        resource.close();
      }
    }
  }
}
