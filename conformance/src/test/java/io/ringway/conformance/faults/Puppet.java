package io.ringway.conformance.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ringway.conformance.harness.Background;
import java.io.BufferedReader;
import java.io.Closeable;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.RandomAccessFile;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.StandardSocketOptions;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;

/**
 * An ordinary NIO program that does as its input says, and answers each line with one. A command is
 * a verb, a connection's name and arguments; an IOException is answered with its message.
 */
public final class Puppet {
  static final String OK = "ok";
  static final String END = "end";

  private final Map<String, Tape> tapes = new ConcurrentHashMap<>();
  private final Map<String, Background<String>> started = new HashMap<>();
  private final Map<String, Long> endedAtNanos = new ConcurrentHashMap<>();
  private final List<Closeable> hoard = new ArrayList<>();
  private ServerSocketChannel listener;
  private Object[] ballast;

  private Puppet() {}

  public static void main(String[] arguments) throws Exception {
    Puppet puppet = new Puppet();
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = input.readLine(); line != null; line = input.readLine()) {
      System.out.println(puppet.answer(line.split(" ")));
    }
  }

  private String answer(String[] words) throws Exception {
    try {
      return String.valueOf(obey(words));
    } catch (IOException e) {
      return String.valueOf(e.getMessage());
    }
  }

  private Object obey(String[] words) throws Exception {
    String name = words[1];
    Tape tape = tapes.get(name);
    return switch (words[0]) {
      case "listen" -> listen(Integer.parseInt(name));
      case "accept" -> adopt(name, listener.accept());
      case "pending" -> pending();
      case "connect" -> connect(name, Integer.parseInt(words[2]), Integer.parseInt(words[3]));
      case "write" -> write(tape, Long.parseLong(words[2]));
      case "read" -> read(tape, Long.parseLong(words[2]));
      case "select" -> readWithSelector(tape);
      case "fill" -> fill(tape, Integer.parseInt(words[2]));
      case "received" -> tape.received();
      case "shutdown" -> tape.channel.shutdownOutput();
      case "close" -> close(tape);
      case "abort" -> {
        tape.channel.setOption(StandardSocketOptions.SO_LINGER, 0);
        yield close(tape);
      }
      case "start", "block" -> start(words);
      case "join" -> started.remove(name).result();
      case "endedAt" -> endedAtNanos.get(name);
      case "exhaust" -> exhaustHeap(Long.parseLong(name));
      case "spare" -> leaveDescriptors(Integer.parseInt(name));
      case "scribble" -> scribble(Long.parseLong(name), Integer.parseInt(words[2]), words[3]);
      default -> throw new IllegalArgumentException(words[0]);
    };
  }

  /** Runs the rest of the line on a thread of its own. "block" waits until that is asleep. */
  private String start(String[] words) throws Exception {
    String[] command = Arrays.copyOfRange(words, 1, words.length);
    Callable<String> call =
        () -> {
          String answer = answer(command);
          endedAtNanos.put(command[1], System.nanoTime());
          return answer;
        };
    started.put(
        command[1], words[0].equals("block") ? Background.blockedIn(call) : Background.call(call));
    return OK;
  }

  private int listen(int port) throws IOException {
    listener = ServerSocketChannel.open();
    listener.setOption(StandardSocketOptions.SO_REUSEPORT, port != 0);
    return listener.bind(loopback(port)).socket().getLocalPort();
  }

  private int pending() throws IOException {
    try (Selector selector = Selector.open()) {
      listener.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
      return selector.selectNow();
    } finally {
      listener.configureBlocking(true);
    }
  }

  private int connect(String name, int port, int localPort) throws IOException {
    SocketChannel channel = SocketChannel.open().bind(loopback(localPort));
    channel.connect(loopback(port));
    return adopt(name, channel);
  }

  /** Answers with the client's port, by which the stats know the connection. */
  private int adopt(String name, SocketChannel channel) throws IOException {
    channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
    tapes.put(name, new Tape(channel, name));
    Socket socket = channel.socket();
    boolean accepted =
        listener != null && listener.socket().getLocalPort() == socket.getLocalPort();
    return accepted ? socket.getPort() : socket.getLocalPort();
  }

  private static String write(Tape tape, long bytes) throws IOException {
    for (long left = bytes; left > 0; ) {
      left -= tape.write(left);
    }
    return OK;
  }

  private static String read(Tape tape, long bytes) throws IOException {
    for (long left = bytes; left > 0; ) {
      int count = tape.read(left);
      if (count < 0) {
        return END;
      }
      left -= count;
    }
    return OK;
  }

  private static String readWithSelector(Tape tape) throws IOException {
    try (Selector selector = Selector.open()) {
      tape.channel.configureBlocking(false).register(selector, SelectionKey.OP_READ);
      do {
        selector.select();
      } while (selector.selectedKeys().isEmpty() || readSelected(selector, tape));
      return END;
    }
  }

  private static boolean readSelected(Selector selector, Tape tape) throws IOException {
    selector.selectedKeys().clear();
    return tape.read(Tape.LARGEST_PIECE) >= 0;
  }

  /** Writes until held back, and answers with all that the connection has ever sent. */
  private static long fill(Tape tape, int pieceBytes) throws IOException {
    tape.channel.configureBlocking(false);
    while (tape.write(pieceBytes) > 0) {
      if (tape.sent() > 64 << 20) {
        throw new AssertionError("the writer is never held back");
      }
    }
    tape.channel.configureBlocking(true);
    return tape.sent();
  }

  private static String close(Tape tape) throws IOException {
    tape.channel.close();
    return OK;
  }

  /** Keeps the heap full for so long, and then recovers. */
  private String exhaustHeap(long millis) throws InterruptedException {
    Thread.sleep(1); // Linked now, while there is room for that.
    for (long end = System.nanoTime() + millis * 1_000_000; System.nanoTime() - end < 0; ) {
      try {
        ballast = new Object[] {ballast};
      } catch (OutOfMemoryError full) {
        Thread.sleep(200);
      }
    }
    ballast = null;
    return OK;
  }

  /** Uses up this process's descriptors, but for so many. */
  private String leaveDescriptors(int spare) throws IOException {
    try {
      while (true) {
        hoard.add(new FileInputStream("/dev/null"));
      }
    } catch (IOException noneLeft) {
      for (int i = 0; i < spare && !hoard.isEmpty(); i++) {
        hoard.remove(hoard.size() - 1).close();
      }
      return OK;
    }
  }

  /** Overwrites this process's own memory, as a stray native pointer would. */
  private static String scribble(long address, int length, String kind) throws IOException {
    byte[] garbage = new byte[length];
    switch (kind) {
      case "zeros" -> Arrays.fill(garbage, (byte) 0);
      case "ones" -> Arrays.fill(garbage, (byte) -1);
      default -> new SplittableRandom(kind.hashCode()).nextBytes(garbage);
    }
    try (RandomAccessFile memory = new RandomAccessFile("/proc/self/mem", "rw")) {
      memory.seek(address);
      memory.write(garbage);
    }
    return OK;
  }

  static InetSocketAddress loopback(int port) {
    return new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
  }
}
