package io.ringway.conformance.agent;

import static io.ringway.conformance.agent.Transcript.LOOPBACK;
import static io.ringway.conformance.agent.Transcript.action;
import static io.ringway.conformance.agent.Transcript.listener;
import static io.ringway.conformance.agent.Transcript.pass;
import static io.ringway.conformance.agent.Transcript.value;

import io.ringway.conformance.agent.Transcript.Pair;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketOption;
import java.net.SocketTimeoutException;
import java.net.StandardSocketOptions;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.FutureTask;

/** Puts java.net.Socket through its paces, prints "end", and stays until its input closes. */
final class SocketScenarios {
  static final int BULK_BYTES = 20 << 20;

  private SocketScenarios() {}

  public static void main(String[] arguments) throws Exception {
    addresses();
    options();
    failedConnects();
    timeouts();
    halfClose();
    afterClose();
    resets();
    bulkTransfer();
    acceptIntoOwnSocket();
    droppedSocket();
    StreamScenarios.run();
    BlockedScenarios.run();
    ProxyScenarios.run();
    FactoryScenarios.run();
    System.out.println("end");
    System.in.readAllBytes();
  }

  private static void addresses() throws Exception {
    try (Pair pair = Pair.open();
        Socket fresh = new Socket();
        ServerSocket listener = listener();
        ServerSocket second = new ServerSocket()) {
      value("client", pair::near);
      value("accepted", pair::far);
      value(
          "ends agree",
          () -> pair.near().getLocalSocketAddress().equals(pair.far().getRemoteSocketAddress()));
      value("channel", pair.near()::getChannel);
      value("unbound", () -> fresh + " " + fresh.getLocalAddress() + fresh.getLocalPort());
      action("urgent data unconnected", () -> fresh.sendUrgentData(1));
      action("bind to a listener's port", () -> fresh.bind(listener.getLocalSocketAddress()));
      action("bind again", () -> fresh.bind(new InetSocketAddress(LOOPBACK, 0)));
      value("bound", fresh::getLocalSocketAddress);
      value("listener", () -> listener);
      action("second listener", () -> second.bind(listener.getLocalSocketAddress()));
      action("second listener elsewhere", () -> second.bind(new InetSocketAddress(LOOPBACK, 0)));
    }
  }

  private static void options() throws Exception {
    try (Socket socket = new Socket();
        ServerSocket listener = listener()) {
      value("socket options", () -> names(socket.supportedOptions()));
      value("listener options", () -> names(listener.supportedOptions()));
      value("defaults", () -> settingsOf(socket));
      socket.setTcpNoDelay(true);
      socket.setKeepAlive(true);
      socket.setOOBInline(true);
      socket.setReuseAddress(true);
      socket.setSoLinger(true, 7);
      socket.setSoTimeout(9);
      socket.setTrafficClass(16);
      socket.setSendBufferSize(20_000);
      socket.setOption(StandardSocketOptions.SO_RCVBUF, 30_000);
      value("changed", () -> settingsOf(socket));
      socket.setSoLinger(false, 7);
      value("linger off", socket::getSoLinger);
      value("foreign option", () -> socket.getOption(StandardSocketOptions.SO_BROADCAST));
      value("null value", () -> socket.setOption(StandardSocketOptions.SO_KEEPALIVE, null));
      value("listener reuses", listener::getReuseAddress);
      value("bad class", () -> listener.setOption(StandardSocketOptions.IP_TOS, 256));
      listener.setOption(StandardSocketOptions.IP_TOS, 8);
      listener.setSoTimeout(20_000);
      socket.connect(listener.getLocalSocketAddress());
      try (Socket accepted = listener.accept()) {
        value("inherited", () -> accepted.getTrafficClass() + " " + accepted.getSoTimeout());
      }
    }
  }

  private static List<String> names(Set<SocketOption<?>> options) {
    return options.stream().map(SocketOption::name).sorted().toList();
  }

  private static List<Object> settingsOf(Socket socket) throws IOException {
    return List.of(
        socket.getTcpNoDelay(),
        socket.getKeepAlive(),
        socket.getOOBInline(),
        socket.getReuseAddress(),
        socket.getSoLinger(),
        socket.getSoTimeout(),
        socket.getTrafficClass(),
        socket.getSendBufferSize(),
        socket.getReceiveBufferSize());
  }

  private static void failedConnects() throws Exception {
    try (Socket refuser = Transcript.refuser();
        Socket refused = new Socket();
        Socket lost = new Socket()) {
      action("refused", () -> refused.connect(refuser.getLocalSocketAddress()));
      action("connect after refusal", () -> refused.connect(refuser.getLocalSocketAddress()));
      action("unresolved", () -> lost.connect(InetSocketAddress.createUnresolved("x.invalid", 1)));
      value("closed by failure", () -> refused.isClosed() + " " + lost.isClosed());
    }
    // A backlog of one holds two connections. The kernel ignores the next.
    try (ServerSocket full = new ServerSocket(0, 1, LOOPBACK);
        Socket first = new Socket(LOOPBACK, full.getLocalPort());
        Socket second = new Socket(LOOPBACK, full.getLocalPort());
        Socket late = new Socket()) {
      Thread.sleep(50);
      action("connect timeout", () -> late.connect(full.getLocalSocketAddress(), 50));
      value("after connect timeout", late::getTcpNoDelay);
    }
  }

  private static void timeouts() throws Exception {
    try (Pair pair = Pair.open();
        ServerSocket listener = listener()) {
      listener.setSoTimeout(20);
      value("accept timeout", listener::accept);
      pair.near().setSoTimeout(30);
      long start = System.nanoTime();
      value("read timeout", pair.near().getInputStream()::read);
      value("waited it out", () -> System.nanoTime() - start >= 30_000_000);
      pair.near().setSoTimeout(0);
      value("usable after timeout", () -> pass(pair.far(), pair.near(), 200));
    }
  }

  private static void halfClose() throws Exception {
    try (Pair pair = Pair.open()) {
      OutputStream output = pair.near().getOutputStream();
      InputStream input = pair.far().getInputStream();
      output.write(new byte[] {1, 2, 3});
      pair.near().shutdownOutput();
      action("write after shutdown", () -> output.write(1));
      value("first byte", input::read);
      value("available", input::available);
      value("empty read", () -> input.read(new byte[1], 1, 0));
      value("bad range", () -> input.read(new byte[1], 1, 1));
      value("rest", () -> Arrays.toString(input.readAllBytes()));
      value("other direction", () -> pass(pair.far(), pair.near(), 4));
      InputStream shut = pair.near().getInputStream();
      pair.far().getOutputStream().write(5);
      pair.near().shutdownInput();
      value("read after shutdown", () -> shut.available() + " " + shut.read());
      pair.far().close();
      value("end outlasts close", input::read);
    }
  }

  private static void afterClose() throws Exception {
    try (Pair pair = Pair.open()) {
      InputStream input = pair.near().getInputStream();
      OutputStream output = pair.near().getOutputStream();
      pair.far().getOutputStream().write(new byte[2]);
      value("leaves a byte unread", input::read);
      input.close();
      value("read after close", input::read);
      value("available after close", input::available);
      action("write after close", () -> output.write(1));
      action("empty write after close", () -> output.write(new byte[0]));
      value("class after close", pair.near()::getTrafficClass);
      value("closed", () -> pair.near() + " " + pair.near().getLocalAddress());
      value("peer of a close with unread input", pair.far().getInputStream()::read);
    }
  }

  private static void resets() throws Exception {
    try (Pair pair = Pair.open()) {
      pair.far().setSoLinger(true, 0);
      pair.far().close();
      value("reset", pair.near().getInputStream()::read);
      value("reset again", pair.near().getInputStream()::read);
      action("write after reset", () -> pair.near().getOutputStream().write(1));
    }
  }

  private static void bulkTransfer() throws Exception {
    byte[] sent = new byte[BULK_BYTES];
    new Random(1).nextBytes(sent);
    try (Pair pair = Pair.open()) {
      var received = new FutureTask<>(pair.far().getInputStream()::readAllBytes);
      new Thread(received).start();
      pair.near().getOutputStream().write(sent);
      pair.near().close();
      value("bulk intact", () -> Arrays.equals(sent, received.get()));
    }
  }

  /** As SSLServerSocket does. */
  private static void acceptIntoOwnSocket() throws Exception {
    try (ServerSocket listener =
            new ServerSocket(0, 50, LOOPBACK) {
              @Override
              public Socket accept() throws IOException {
                Socket socket = new Socket();
                socket.setSoTimeout(20_000);
                implAccept(socket);
                return socket;
              }
            };
        Socket client = new Socket(LOOPBACK, listener.getLocalPort());
        Socket accepted = listener.accept()) {
      value("own socket", () -> pass(client, accepted, 6) + " " + accepted.getSoTimeout());
    }
  }

  private static void droppedSocket() throws Exception {
    try (Socket far = Pair.open().far()) {
      far.setSoTimeout(50);
      value(
          "dropped socket closes",
          () -> {
            for (int tries = 1; ; tries++) {
              try {
                System.gc();
                return far.getInputStream().read();
              } catch (SocketTimeoutException e) {
                if (tries == 200) {
                  throw e;
                }
              }
            }
          });
    }
  }
}
