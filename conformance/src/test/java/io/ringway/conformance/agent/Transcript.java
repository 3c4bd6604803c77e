package io.ringway.conformance.agent;

import io.ringway.conformance.harness.Routes;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.Callable;

/** Prints what each step returned or threw, in a form that two runs can be compared by. */
final class Transcript {
  static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

  interface Action {
    void run() throws Exception;
  }

  /** Two connected sockets, shown to be on this variant's path in both directions. */
  record Pair(Socket near, Socket far) implements Closeable {
    static Pair open() throws Exception {
      try (ServerSocket listener = listener()) {
        Socket near = new Socket(LOOPBACK, listener.getLocalPort());
        Pair pair = new Pair(near, listener.accept());
        Routes.prove(
            near.getLocalSocketAddress(),
            near.getRemoteSocketAddress(),
            () -> pass(pair.far, pair.near, pass(pair.near, pair.far, 1)));
        return pair;
      }
    }

    @Override
    public void close() throws IOException {
      near.close();
      far.close();
    }
  }

  private Transcript() {}

  static ServerSocket listener() throws IOException {
    return new ServerSocket(0, 50, LOOPBACK);
  }

  /** Bound but not listening: it refuses connections, and no other program can take its port. */
  static Socket refuser() throws IOException {
    Socket socket = new Socket();
    socket.bind(new InetSocketAddress(LOOPBACK, 0));
    return socket;
  }

  static int pass(Socket from, Socket to, int value) throws IOException {
    from.getOutputStream().write(value);
    return to.getInputStream().read();
  }

  static void value(String step, Callable<?> call) {
    System.out.println(step + ": " + outcome(call));
  }

  static void action(String step, Action action) {
    value(step, done(action));
  }

  static Callable<String> done(Action action) {
    return () -> {
      action.run();
      return "done";
    };
  }

  /** Ports differ from run to run, so five digits in a row are masked. */
  static String outcome(Callable<?> call) {
    try {
      return String.valueOf(call.call()).replaceAll("(port=|:)\\d{5}", "$1N");
    } catch (Exception e) {
      return e.toString();
    }
  }
}
