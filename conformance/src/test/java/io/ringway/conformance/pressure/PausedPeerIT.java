package io.ringway.conformance.pressure;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import io.ringway.conformance.harness.ProcessStats;
import io.ringway.internal.stats.Counter;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.Scanner;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class PausedPeerIT {
  /** Two messages for each would overflow the control socket's queue. */
  private static final int SELECTORS = 10_000;

  @Test
  void selectorsThatComeAndGoLeaveNothingBehindWhileThePeerIsPaused() throws Exception {
    try (Child waiter = jvm().start(Waiter.class);
        Child echo = jvm().start(Echo.class, waiter.nextLine())) {
      int before = Integer.parseInt(waiter.nextLine());
      echo.signal("STOP");
      int after = Integer.parseInt(waiter.ask("wait"));
      echo.signal("CONT");

      assertThat(after).isLessThan(before + 10);
      assertThat(waiter.ask("read")).isEqualTo("1 by ring");
    }
  }

  private static Jvm jvm() {
    return Jvm.on(Jdk.first()).ringway().set("upgrade", "eager");
  }

  public static final class Waiter {
    public static void main(String[] arguments) throws Exception {
      Scanner input = new Scanner(System.in, "UTF-8");
      ServerSocketChannel listener = ServerSocketChannel.open();
      listener.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      System.out.println(listener.socket().getLocalPort());
      SocketChannel channel = listener.accept();
      ProcessStats stats = ProcessStats.own();
      ByteBuffer one = ByteBuffer.allocate(1);
      Await.until(
          "replies come by ring",
          () -> {
            channel.write(one.clear());
            channel.read(one.clear());
            return stats.rowOf(channel).get(Counter.RX_ACCELERATED_BYTES) > 0;
          });
      long before = stats.rowOf(channel).get(Counter.RX_ACCELERATED_BYTES);
      System.out.println(new File("/proc/self/fd").list().length);

      input.nextLine();
      channel.configureBlocking(false);
      for (int i = 0; i < SELECTORS; i++) {
        try (Selector selector = Selector.open()) {
          channel.register(selector, SelectionKey.OP_READ);
          selector.selectNow();
        }
      }
      channel.write(one.clear());
      System.out.println(new File("/proc/self/fd").list().length);

      input.nextLine();
      try (Selector selector = Selector.open()) {
        channel.register(selector, SelectionKey.OP_READ);
        Await.until("the reply comes", () -> selector.select() > 0);
      }
      channel.read(one.clear());
      System.out.println(
          stats.rowOf(channel).get(Counter.RX_ACCELERATED_BYTES) - before + " by ring");
    }
  }

  public static final class Echo {
    public static void main(String[] arguments) throws IOException {
      int port = Integer.parseInt(arguments[0]);
      SocketChannel channel =
          SocketChannel.open(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
      ByteBuffer one = ByteBuffer.allocate(1);
      while (channel.read(one.clear()) > 0) {
        channel.write(one.flip());
      }
    }
  }
}
