package io.ringway.conformance.agent;

import static io.ringway.conformance.agent.Transcript.LOOPBACK;
import static io.ringway.conformance.agent.Transcript.action;
import static io.ringway.conformance.agent.Transcript.pass;
import static io.ringway.conformance.agent.Transcript.value;
import static java.nio.charset.StandardCharsets.US_ASCII;

import io.ringway.conformance.agent.Transcript.Pair;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.SocketImpl;

/** A program's own socket factories. They cannot be taken back, so this comes last. */
final class FactoryScenarios {
  private FactoryScenarios() {}

  @SuppressWarnings("deprecation")
  static void run() throws Exception {
    try (Pair earlier = Pair.open()) {
      action("own factory", () -> Socket.setSocketImplFactory(Canned::new));
      action("own listener factory", () -> ServerSocket.setSocketFactory(Canned::new));
      action("second factory", () -> Socket.setSocketImplFactory(Canned::new));
      try (ServerSocket listener = new ServerSocket(Canned.PORT, 1, LOOPBACK);
          Socket client = new Socket(LOOPBACK, listener.getLocalPort());
          Socket accepted = listener.accept()) {
        value("own client", () -> new String(client.getInputStream().readAllBytes(), US_ASCII));
        value("own accepted", () -> new String(accepted.getInputStream().readAllBytes(), US_ASCII));
      }
      value("a socket from before the factory", () -> pass(earlier.near(), earlier.far(), 9));
    }
  }

  /** Has no descriptor, and reads as the story of how it came about. */
  private static final class Canned extends SocketImpl {
    static final int PORT = 7;

    private String story = "";

    @Override
    protected void create(boolean stream) {
      story += "created ";
    }

    @Override
    protected void connect(String host, int port) {
      story += "connected to " + host;
    }

    @Override
    protected void connect(InetAddress address, int port) {
      connect(address.getHostAddress(), port);
    }

    @Override
    protected void connect(SocketAddress address, int timeout) {
      connect(address.toString(), 0);
    }

    @Override
    protected void bind(InetAddress host, int port) {
      localport = port;
    }

    @Override
    protected void listen(int backlog) {}

    @Override
    protected void accept(SocketImpl accepted) {
      ((Canned) accepted).story += "accepted on " + localport;
    }

    @Override
    protected InputStream getInputStream() {
      return new ByteArrayInputStream(story.getBytes(US_ASCII));
    }

    @Override
    protected OutputStream getOutputStream() {
      return OutputStream.nullOutputStream();
    }

    @Override
    protected int available() {
      return 0;
    }

    @Override
    protected void close() {}

    @Override
    protected void sendUrgentData(int data) {}

    @Override
    public void setOption(int option, Object value) {}

    @Override
    public Object getOption(int option) {
      return 0;
    }
  }
}
