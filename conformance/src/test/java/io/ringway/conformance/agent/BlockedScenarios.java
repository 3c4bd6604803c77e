package io.ringway.conformance.agent;

import static io.ringway.conformance.agent.Transcript.done;
import static io.ringway.conformance.agent.Transcript.listener;
import static io.ringway.conformance.agent.Transcript.value;

import io.ringway.conformance.agent.Transcript.Pair;
import java.io.IOException;
import java.io.OutputStream;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadFactory;

/** What interrupts, closes and shutdowns do to a thread that is blocked on a socket. */
final class BlockedScenarios {
  /** More than any buffer holds. */
  private static final byte[] FLOOD = new byte[32 << 20];

  private final String kind;
  private final ThreadFactory threads;

  private BlockedScenarios(String kind, ThreadFactory threads) {
    this.kind = kind;
    this.threads = threads;
  }

  static void run() throws Exception {
    var platform = new BlockedScenarios("platform", Thread::new);
    platform.closes();
    platform.interrupts();
    if (Runtime.version().feature() >= 21) {
      Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
      Object factory =
          Class.forName("java.lang.Thread$Builder").getMethod("factory").invoke(builder);
      var virtual = new BlockedScenarios("virtual", (ThreadFactory) factory);
      virtual.closes();
      virtual.interrupts();
    }
  }

  private void closes() throws Exception {
    try (Pair pair = Pair.open();
        ServerSocket listener = listener()) {
      disturb("accept, closed", () -> acceptOrClosed(listener), thread -> listener.close());
      disturb("read, closed", pair.near().getInputStream()::read, thread -> pair.near().close());
      value("its peer", pair.far().getInputStream()::read);
    }
    try (Pair pair = Pair.open()) {
      disturb(
          "read, shut down",
          pair.near().getInputStream()::read,
          thread -> pair.near().shutdownInput());
      disturb("write, closed", flood(pair.near()), thread -> pair.near().close());
    }
    try (Pair pair = Pair.open()) {
      disturb("write, shut down", flood(pair.near()), thread -> pair.near().shutdownOutput());
    }
  }

  /** After each interrupt the call is let through, in case it is still waiting. */
  private void interrupts() throws Exception {
    try (Pair pair = Pair.open()) {
      disturb(
          "read, interrupted",
          pair.near().getInputStream()::read,
          thread -> {
            interrupt(thread);
            pair.far().getOutputStream().write(7);
          });
      value("closed by it", pair.near()::isClosed);
    }
    try (Pair pair = Pair.open()) {
      disturb(
          "write, interrupted",
          flood(pair.near()),
          thread -> {
            interrupt(thread);
            pair.far().getInputStream().readNBytes(FLOOD.length);
          });
      value("closed by it", pair.near()::isClosed);
    }
    try (ServerSocket listener = listener();
        Socket client = new Socket()) {
      disturb(
          "accept, interrupted",
          done(() -> listener.accept().close()),
          thread -> {
            interrupt(thread);
            if (!listener.isClosed()) {
              client.connect(listener.getLocalSocketAddress());
            }
          });
      value("closed by it", listener::isClosed);
    }
    try (Pair pair = Pair.open()) {
      pair.near().setSoTimeout(20);
      Callable<Integer> flagged =
          () -> {
            Thread.currentThread().interrupt();
            pair.near().getOutputStream().write(8);
            return pair.near().getInputStream().read();
          };
      disturb("timed read, interrupted before", flagged, Thread::join);
      value("its write", pair.far().getInputStream()::read);
    }
  }

  /** A close that comes before the accept has another text, which is not the point here. */
  private static String acceptOrClosed(ServerSocket listener) {
    return Transcript.outcome(listener::accept).replace("is closed", "closed");
  }

  private static Callable<String> flood(Socket socket) throws IOException {
    OutputStream output = socket.getOutputStream();
    return done(() -> output.write(FLOOD));
  }

  private void interrupt(Thread thread) throws InterruptedException {
    thread.interrupt();
    thread.join(kind.equals("virtual") ? 0 : 30);
  }

  private interface Disturbance {
    void apply(Thread blocked) throws Exception;
  }

  /** The outcomes are the same if the disturbance comes first, so the pause need not be exact. */
  private void disturb(String step, Callable<?> blocking, Disturbance disturbance)
      throws Exception {
    var result =
        new FutureTask<>(() -> Transcript.outcome(blocking) + ", flag " + Thread.interrupted());
    Thread thread = threads.newThread(result);
    thread.start();
    thread.join(50);
    disturbance.apply(thread);
    value(kind + " " + step, result::get);
  }
}
