package io.ringway.reader;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.ringway.internal.stats.Counter;
import io.ringway.internal.stats.Protocol;
import io.ringway.internal.stats.Reason;
import io.ringway.internal.stats.SocketState;
import io.ringway.internal.stats.parser.SegmentFile;
import io.ringway.internal.stats.parser.StatsFolder;
import io.ringway.internal.stats.writer.SocketSlot;
import io.ringway.internal.stats.writer.Stats;
import io.ringway.reader.metrics.Metrics;
import io.ringway.reader.source.Contents;
import io.ringway.reader.source.Found;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.StandardProtocolFamily;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** This JVM's own sockets stand for unseen ones, until a test gives them a slot. */
class UnseenTest {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

  private record Ends(Socket client, Socket server) {
    void send(int bytes) throws IOException {
      client.getOutputStream().write(new byte[bytes]);
      assertThat(server.getInputStream().readNBytes(bytes)).hasSize(bytes);
    }
  }

  @TempDir Path dir;
  private final List<Closeable> opened = new ArrayList<>();
  private Stats stats;

  @BeforeEach
  void openSegment() {
    stats = Stats.open(Optional.of(dir), 1, System.err::println);
    SteadyWriter.socket(stats, 7001, Reason.NONE).add(Counter.TX_ACCELERATED_BYTES, 100);
  }

  @AfterEach
  void closeAll() throws IOException {
    for (Closeable socket : opened) {
      socket.close();
    }
    stats.close();
  }

  @Test
  void theyEnterTheShareAndTheReasonsOfEveryFormat() throws IOException {
    Ends small = connect(new Socket());
    Ends large = connect(SocketChannel.open(StandardProtocolFamily.INET).socket());
    small.send(900);
    large.send(9000);
    carry(small.server());
    carry(large.client());
    String largest = "8.8 KiB in 1 socket, tcp from 127.0.0.1 on port " + large.client().getPort();
    String next = "900 B in 1 socket, tcp to 127.0.0.1:" + small.client().getPort();

    assertThat(Run.in(dir, "explain").out())
        .containsSubsequence(
            "accelerated 1.0%", "out_of_reach: 2 sockets", "99.0%", largest, next, "io_uring")
        .doesNotContain("may leave out");
    assertThat(Run.in(dir, "explain -f csv").out())
        .startsWith("reason,sockets,kernel_bytes,advice,peers")
        .contains("out_of_reach,2,9900,", largest + " | " + next);
    JsonObject json = explain();
    assertThat(json.get("traffic_bytes").getAsLong()).isEqualTo(10_000);
    assertThat(json.get("uncounted").isJsonNull()).isTrue();
    assertThat(json.getAsJsonArray("reasons").get(0).toString())
        .startsWith("{\"reason\":\"out_of_reach\",\"sockets\":2,\"kernel_bytes\":9900,")
        .contains(
            "\"peers\":[{\"protocol\":\"tcp\",\"peer\":\"127.0.0.1\",\"local_port\":"
                + large.client().getPort()
                + ",\"sockets\":1,\"kernel_bytes\":9000}");
    assertThat(Run.in(dir, "show").out()).contains("1.0% of 9.8 KiB accelerated");
    assertThat(Run.in(dir, "list").out()).contains(" 1.0%");
    assertThat(Run.of("report", segment().toString()).out())
        .contains("1.0% of 9.8 KiB was accelerated", largest);
    assertThat(scrapedKernelBytes("out_of_reach")).containsExactly(9900.0);
  }

  @Test
  void connectionCountsOnlyOnceTheProgramHasUsedIt() throws IOException {
    Ends ends = connect(new Socket());
    carry(ends.server());
    ends.server().getOutputStream().write(new byte[50]);
    ends.server().shutdownOutput();
    assertThat(unseenBytes()).isZero();
    assertThat(ends.client().getInputStream().readNBytes(20)).hasSize(20);
    assertThat(unseenBytes()).isEqualTo(20);
    assertThat(ends.client().getInputStream().readAllBytes()).hasSize(30);
    assertThat(unseenBytes()).isEqualTo(50);
  }

  @Test
  void carriedConnectionWithoutARowOrAfterItsSlotHasClosedIsLeftOut() throws IOException {
    Ends ends = connect(new Socket());
    ends.send(10);
    assertThat(unseenBytes()).isEqualTo(20);
    carry(ends.server());
    carry(ends.client()).close();
    assertThat(unseenBytes()).isZero();
  }

  @Test
  void closedChannelThatASelectorKeepsOpenIsLeftOutHoweverManyFollow() throws IOException {
    Ends ends = connect(new Socket());
    ends.send(10);
    ends.client().shutdownOutput();
    carry(ends.server());
    assertThat(unseenBytes()).isEqualTo(10);
    carry(ends.client()).close();
    for (int port = 1; port <= 3000; port++) {
      SteadyWriter.socket(stats, port, Reason.NONE).close();
    }
    assertThat(unseenBytes()).isZero();
  }

  @Test
  void processChoosesTheReason() throws IOException {
    stats.describeUnseen(Reason.SOCKETS_OFF, true);
    connect(new Socket()).send(10);
    assertThat(Run.in(dir, "explain").out())
        .contains("sockets_off: 2 sockets", "Remove ringway.sockets=false");
  }

  @Test
  void copyOfASegmentCountsNothingAndSaysSo(@TempDir Path elsewhere) throws IOException {
    Path copy = Files.copy(segment(), elsewhere.resolve("copy.stats"));
    connect(new Socket()).send(10);
    assertThat(Run.in(dir, "explain --file " + copy).out())
        .contains("accelerated 100.0%", "may leave out TCP sockets", "not the one that the process")
        .doesNotContain("out_of_reach");
  }

  private Ends connect(Socket client) throws IOException {
    ServerSocket listener = new ServerSocket(0, 1, LOOPBACK);
    opened.addAll(List.of(listener, client));
    client.connect(listener.getLocalSocketAddress());
    Socket server = listener.accept();
    opened.add(server);
    return new Ends(client, server);
  }

  private SocketSlot carry(Socket socket) {
    return stats.openSocket(
        Protocol.TCP,
        SocketState.CONNECTED,
        (InetSocketAddress) socket.getLocalSocketAddress(),
        (InetSocketAddress) socket.getRemoteSocketAddress(),
        Reason.PLAIN_PEER);
  }

  private Path segment() throws IOException {
    return new StatsFolder(dir).files().get(0);
  }

  private JsonObject explain() {
    return Run.in(dir, "explain -f json").json().get(0);
  }

  private long unseenBytes() {
    JsonObject json = explain();
    assertThat(json.get("uncounted").isJsonNull()).as("%s", json).isTrue();
    return json.getAsJsonArray("reasons").asList().stream()
        .map(JsonElement::getAsJsonObject)
        .filter(reason -> reason.get("reason").getAsString().equals("out_of_reach"))
        .mapToLong(reason -> reason.get("kernel_bytes").getAsLong())
        .sum();
  }

  private List<Double> scrapedKernelBytes(String reason) throws IOException {
    Contents contents = new Contents(List.of(Found.of(SegmentFile.open(segment()))), List.of());
    return new Metrics(() -> contents, false, System.err::println)
        .collect().stream()
            .filter(family -> family.getMetadata().getName().equals("ringway_reason_kernel_bytes"))
            .flatMap(family -> ((GaugeSnapshot) family).getDataPoints().stream())
            .filter(point -> reason.equals(point.getLabels().get("reason")))
            .map(point -> point.getValue())
            .toList();
  }
}
