package io.ringway.conformance.kinds;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import io.ringway.conformance.harness.ProcessStats;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.parser.Row;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A Socket's descriptor may go to native code until the count, so no byte takes a ring before. */
class HandoverIT {
  private static final int COUNT = 12;

  /** Far more than the run of long connections after which a channel is upgraded early. */
  private static final int CONNECTIONS = 30;

  @Test
  void aSocketWaitsForItsCountHoweverLongTheLastOnesWere() throws Exception {
    try (Child child =
        Jvm.on(Jdk.first()).agent().set("upgrade.after", COUNT).start(Talker.class)) {
      child.ask("open");
      ProcessStats stats = ProcessStats.of(child);
      for (int i = 0; i < CONNECTIONS; i++) {
        talk(child, COUNT / 2 - 1);
        assertThat(ringBytes(stats)).as("connection %d, before its count", i).isZero();
        talk(child, COUNT);
        Await.until("it is on rings", () -> talk(child, 1) && ringBytes(stats) > 0);
        child.ask("reopen");
      }
    }
  }

  private static boolean talk(Child child, int roundTrips) throws Exception {
    for (int i = 0; i < roundTrips; i++) {
      assertThat(child.ask("talk")).isEqualTo("ok");
    }
    return true;
  }

  /** Of the two newest ends, since the last connection's rows stay until its link is released. */
  private static long ringBytes(ProcessStats stats) throws IOException {
    List<Row> ends = stats.connections();
    return ends.subList(ends.size() - 2, ends.size()).stream()
        .mapToLong(row -> row.get(Counter.TX_ACCELERATED_BYTES))
        .sum();
  }

  /** Holds both ends of one connection at a time. */
  public static final class Talker {
    private Talker() {}

    public static void main(String[] arguments) throws IOException {
      BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
      input.readLine();
      try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
        for (String line = "reopen"; line != null; ) {
          try (Socket client = new Socket(listener.getInetAddress(), listener.getLocalPort());
              Socket server = listener.accept()) {
            System.out.println("open");
            for (line = input.readLine(); "talk".equals(line); line = input.readLine()) {
              client.getOutputStream().write(7);
              server.getOutputStream().write(server.getInputStream().read());
              System.out.println(client.getInputStream().read() == 7 ? "ok" : "wrong");
            }
          }
        }
      }
    }
  }
}
