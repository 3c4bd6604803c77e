package io.ringway.conformance.traffic;

import static java.nio.channels.SelectionKey.OP_READ;
import static java.nio.channels.SelectionKey.OP_WRITE;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.ringway.conformance.harness.Background;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetSocketAddress;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * An ordinary NIO program that keeps a dozen connections busy in both directions, while two more
 * write and are not read until the end. Its parent leads it through the {@link Phase}s.
 */
final class Peer {
  static final int BUSY = 12;

  /** The first of the two unread connections fills the kernel's buffers from the start. */
  static final int UNREAD_EARLY = BUSY;

  /** The second shows just enough traffic to upgrade, and then waits for full speed. */
  static final int UNREAD_LATE = BUSY + 1;

  static final int CONNECTIONS = BUSY + 2;
  static final String PROGRESS = "progress";

  private static final int OPENING_WRITES = 64;
  private static final long PACE_MILLIS = 3;

  enum Style {
    BLOCKING,
    SELECTOR
  }

  enum Phase {
    /** Leaves CPU for the upgrade. */
    PACED,
    FULL_SPEED,
    /** Writers shut down, and every connection is read to its end. */
    FINISHING
  }

  private final List<Flow> flows = new ArrayList<>();
  private volatile Phase phase = Phase.PACED;

  /** Takes a style, the server's host and its port, which is 0 for the server itself. */
  public static void main(String[] arguments) throws Exception {
    Peer peer = new Peer();
    peer.connect(new InetSocketAddress(arguments[1], Integer.parseInt(arguments[2])));
    List<Thread> workers = peer.start(Style.valueOf(arguments[0]));
    peer.obeyParent();
    for (Thread worker : workers) {
      worker.join();
    }
    System.out.println(peer.flows.stream().map(flow -> flow.sent).toList());
    System.out.println(peer.flows.stream().map(flow -> flow.received).toList());
  }

  private void connect(InetSocketAddress address) throws IOException {
    if (address.getPort() == 0) {
      try (ServerSocketChannel listener = ServerSocketChannel.open().bind(address)) {
        System.out.println(listener.socket().getLocalPort());
        for (int i = 0; i < CONNECTIONS; i++) {
          flows.add(new Flow(listener.accept(), i, true));
        }
      }
    } else {
      for (int i = 0; i < CONNECTIONS; i++) {
        flows.add(new Flow(SocketChannel.open(address), i, false));
      }
    }
    for (int i = 0; i < OPENING_WRITES; i++) {
      flows.get(UNREAD_LATE).write(1);
    }
  }

  private void obeyParent() throws IOException {
    BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String command = commands.readLine(); command != null; command = commands.readLine()) {
      if (command.equals(PROGRESS)) {
        System.out.println(
            flows.stream().limit(BUSY).mapToLong(flow -> flow.received.get()).min().orElseThrow());
      } else {
        phase = Phase.valueOf(command);
      }
    }
    phase = Phase.FINISHING;
  }

  private List<Thread> start(Style style) {
    if (style == Style.SELECTOR) {
      return List.of(worker(this::selectUntilDone));
    }
    return IntStream.range(0, CONNECTIONS)
        .boxed()
        .flatMap(i -> Stream.of(worker(() -> writeUntilDone(i)), worker(() -> readUntilDone(i))))
        .toList();
  }

  private boolean mayWrite(int index) {
    return index != UNREAD_LATE || phase != Phase.PACED;
  }

  private boolean mayRead(int index) {
    return index < BUSY || phase == Phase.FINISHING;
  }

  private void writeUntilDone(int index) throws Exception {
    Flow flow = flows.get(index);
    while (phase != Phase.FINISHING) {
      if (mayWrite(index)) {
        flow.write();
      }
      pauseIf(!mayWrite(index) || (phase == Phase.PACED && index % 3 != 0));
    }
    flow.channel.shutdownOutput();
  }

  /** Where the reader sets the pace, the switch finds the kernel's buffers full; else empty. */
  private void readUntilDone(int index) throws Exception {
    while (!mayRead(index) || flows.get(index).read()) {
      pauseIf(!mayRead(index) || (phase == Phase.PACED && index % 3 == 0));
    }
  }

  private void selectUntilDone() throws Exception {
    try (Selector selector = Selector.open()) {
      for (Flow flow : flows) {
        flow.channel.configureBlocking(false).register(selector, 0, flow);
      }
      Phase entered = null;
      for (int ended = 0; ended < CONNECTIONS; ) {
        if (entered != phase) {
          entered = phase;
          enter(entered, selector);
        }
        selector.select();
        for (SelectionKey key : selector.selectedKeys()) {
          ended += serve(key) ? 0 : 1;
        }
        selector.selectedKeys().clear();
        pauseIf(entered == Phase.PACED);
      }
    }
  }

  private void enter(Phase next, Selector selector) throws IOException {
    for (int i = 0; i < CONNECTIONS; i++) {
      SocketChannel channel = flows.get(i).channel;
      if (next == Phase.FINISHING) {
        channel.shutdownOutput().keyFor(selector).interestOps(OP_READ);
      } else {
        channel
            .keyFor(selector)
            .interestOps((i < BUSY ? OP_READ : 0) | (mayWrite(i) ? OP_WRITE : 0));
      }
    }
  }

  /** Returns false when the peer's stream has ended and ours has too. */
  private boolean serve(SelectionKey key) throws IOException {
    Flow flow = (Flow) key.attachment();
    if (key.isWritable()) {
      flow.write();
    }
    if (key.isReadable() && !flow.read() && flow.channel.socket().isOutputShutdown()) {
      key.cancel();
    }
    return key.isValid();
  }

  private static void pauseIf(boolean condition) throws InterruptedException {
    if (condition) {
      Thread.sleep(PACE_MILLIS);
    }
  }

  /** A failure in any worker ends the process, so that the parent hears of it at once. */
  private static Thread worker(Background.Action work) {
    Thread thread =
        new Thread(
            () -> {
              try {
                work.run();
              } catch (Exception e) {
                throw new AssertionError(e);
              }
            });
    thread.setUncaughtExceptionHandler(
        (failed, failure) -> {
          Thread.currentThread().getThreadGroup().uncaughtException(failed, failure);
          Runtime.getRuntime().halt(1);
        });
    thread.start();
    return thread;
  }
}
