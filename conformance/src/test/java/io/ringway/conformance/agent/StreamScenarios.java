package io.ringway.conformance.agent;

import static io.ringway.conformance.agent.Transcript.LOOPBACK;
import static io.ringway.conformance.agent.Transcript.action;
import static io.ringway.conformance.agent.Transcript.value;

import io.ringway.conformance.agent.Transcript.Pair;
import io.ringway.conformance.harness.Await;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The calls that ask the kernel about a socket's bytes, or send some past the usual way. */
final class StreamScenarios {
  /** More than it takes for a stream to be upgraded. */
  private static final int DATAGRAMS = 30;

  private StreamScenarios() {}

  static void run() throws Exception {
    available();
    linger();
    urgentData(true);
    urgentData(false);
    urgentDataFindsAClosedPeer();
    value("datagram constructor", StreamScenarios::datagramConstructor);
  }

  private static void available() throws Exception {
    try (Pair pair = Pair.open()) {
      InputStream input = pair.near().getInputStream();
      value("nothing available", input::available);
      pair.far().getOutputStream().write(new byte[700]);
      pair.far().getOutputStream().write(new byte[300]);
      Await.until("both writes are available", () -> input.available() == 1_000);
      value("available after a skip", () -> input.skip(750) + " " + input.available());
      pair.far().close();
      value("available after the peer's close", input::available);
      value("available at the end", () -> input.readAllBytes().length + " " + input.available());
    }
  }

  private static void linger() throws Exception {
    try (Pair pair = Pair.open()) {
      pair.far().setSoLinger(true, 30);
      pair.far().getOutputStream().write(new byte[] {1, 2});
      action("lingering close", pair.far()::close);
      value("after a lingering close", () -> rest(pair.near()));
    }
    try (Pair pair = Pair.open()) {
      InputStream input = pair.near().getInputStream();
      pair.far().setSoLinger(true, 0);
      pair.far().getOutputStream().write(3);
      Await.until("the byte is there", () -> input.available() == 1);
      pair.far().close();
      value("byte before a reset", input::read);
      value("reset after a byte", input::read);
      value("available after a reset", input::available);
    }
    try (Pair pair = Pair.open()) {
      pair.far().close();
      value("end after a clean close", pair.near().getInputStream()::read);
      OutputStream output = pair.near().getOutputStream();
      action("first write after a clean close", () -> output.write(1));
      action(
          "later writes",
          () ->
              Await.until(
                  "a write fails",
                  () -> {
                    output.write(1);
                    return false;
                  }));
    }
  }

  private static void urgentData(boolean inline) throws Exception {
    try (Pair pair = Pair.open()) {
      pair.near().setOOBInline(inline);
      pair.far().getOutputStream().write(1);
      pair.far().sendUrgentData(2);
      pair.far().getOutputStream().write(3);
      pair.far().shutdownOutput();
      value("urgent data, inline " + inline, () -> rest(pair.near()));
    }
  }

  /** Pools test their idle connections in this way. */
  private static void urgentDataFindsAClosedPeer() throws Exception {
    try (Pair pair = Pair.open()) {
      pair.far().close();
      value("the end before a probe", pair.near().getInputStream()::read);
      action("first probe", () -> pair.near().sendUrgentData(0xff));
      Thread.sleep(100); // For the reset, which no other call may take.
      action("second probe", () -> pair.near().sendUrgentData(0xff));
    }
  }

  /** JDK 25 refuses it. Before that it makes a UDP socket, which must not pass for a stream. */
  @SuppressWarnings({"deprecation", "removal"})
  private static List<Integer> datagramConstructor() throws IOException {
    try (DatagramSocket echo = new DatagramSocket(0, LOOPBACK);
        Socket socket = new Socket(LOOPBACK, echo.getLocalPort(), false)) {
      List<Integer> lengths = new ArrayList<>();
      for (int length = 1; length <= DATAGRAMS; length++) {
        socket.getOutputStream().write(new byte[length]);
        DatagramPacket packet = new DatagramPacket(new byte[DATAGRAMS], DATAGRAMS);
        echo.receive(packet);
        echo.send(packet);
        lengths.add(socket.getInputStream().read(new byte[DATAGRAMS]));
      }
      return lengths;
    }
  }

  private static String rest(Socket socket) throws IOException {
    return Arrays.toString(socket.getInputStream().readAllBytes());
  }
}
