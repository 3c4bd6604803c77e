package io.ringway.conformance.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/**
 * One JVM of the chaos, known by a number that no other has had. It serves every caller, and keeps
 * calling its peers. It exits with a trace on any fault that no death could excuse.
 */
public final class Node {
  static final int SELECTORS = 2;

  private static final int FIRST_PORT = 7000;
  private static final int CALLERS = 6;

  /** The top of a connection's id is its client's number. */
  private static final int NUMBER_SHIFT = 48;

  private interface Job {
    void run() throws Exception;
  }

  private final int number;
  private final List<Poller> pollers = new ArrayList<>();
  private final Set<Conversation> open = ConcurrentHashMap.newKeySet();
  private final Map<Integer, String> firstBreakByPeer = new ConcurrentHashMap<>();
  private final AtomicInteger callers = new AtomicInteger(CALLERS);
  private final AtomicLong completed = new AtomicLong();

  private volatile List<Integer> peers = List.of();
  private volatile boolean finishing;

  private Node(int number) throws IOException {
    this.number = number;
    for (int i = 0; i < SELECTORS; i++) {
      pollers.add(new Poller());
    }
  }

  public static void main(String[] arguments) throws Exception {
    Node node = new Node(Integer.parseInt(arguments[0]));
    node.start(new SplittableRandom(Long.parseLong(arguments[1])));
    System.out.println("ready");
    BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = commands.readLine(); line != null; line = commands.readLine()) {
      System.out.println(node.answer(line.split(" ")));
    }
  }

  private Object answer(String[] words) {
    return switch (words[0]) {
      case "peers" -> {
        peers = Stream.of(words).skip(1).map(Integer::valueOf).toList();
        yield peers;
      }
      case "breaks" -> String.join("\t", firstBreakByPeer.values());
      case "completed" -> completed.get();
      case "finish" -> {
        finishing = true;
        yield callers.get() + " callers, open: " + open;
      }
      default -> throw new IllegalArgumentException(words[0]);
    };
  }

  private void start(SplittableRandom random) throws IOException {
    ServerSocketChannel listener = ServerSocketChannel.open().bind(addressOf(number));
    pollers.forEach(poller -> spawn(poller::run));
    for (int i = 0; i < CALLERS; i++) {
      SplittableRandom own = random.split();
      spawn(() -> keepCalling(own));
    }
    spawn(
        () -> {
          while (listener.isOpen()) {
            Conversation accepted =
                new Conversation(listener.accept(), false, pollers, random.nextLong());
            open.add(accepted);
            spawn(() -> serve(accepted));
          }
        });
  }

  private void keepCalling(SplittableRandom random) throws InterruptedException {
    while (!finishing) {
      List<Integer> known = peers;
      if (known.isEmpty() || !call(known.get(random.nextInt(known.size())), random)) {
        Thread.sleep(10);
      }
    }
    callers.decrementAndGet();
  }

  private boolean call(int peer, SplittableRandom random) throws InterruptedException {
    long id = (long) number << NUMBER_SHIFT | random.nextLong(1L << NUMBER_SHIFT);
    Conversation conversation;
    try {
      SocketChannel channel = SocketChannel.open(addressOf(peer));
      conversation = new Conversation(channel, true, pollers, random.nextLong());
    } catch (IOException e) {
      noteBreak(peer, e, "a connect");
      return false;
    }
    open.add(conversation);
    try (conversation) {
      conversation.sendId(id);
      conversation.play(Script.of(id));
      completed.incrementAndGet();
      return true;
    } catch (IOException e) {
      noteBreak(peer, e, conversation);
      return false;
    } finally {
      open.remove(conversation);
    }
  }

  private void serve(Conversation conversation) throws InterruptedException {
    int peer = -1;
    try (conversation) {
      long id = conversation.receiveId();
      peer = (int) (id >>> NUMBER_SHIFT);
      conversation.play(Script.of(id));
    } catch (IOException e) {
      if (peer >= 0) { // Otherwise a living client reports the break.
        noteBreak(peer, e, conversation);
      }
    } finally {
      open.remove(conversation);
    }
  }

  private void noteBreak(int peer, IOException cause, Object where) {
    firstBreakByPeer.putIfAbsent(peer, peer + " broke with " + cause + " in " + where);
  }

  private static InetSocketAddress addressOf(int number) {
    return new InetSocketAddress(InetAddress.getLoopbackAddress(), FIRST_PORT + number);
  }

  private static void spawn(Job job) {
    Thread thread =
        new Thread(
            () -> {
              try {
                job.run();
              } catch (Exception | Error fault) {
                fault.printStackTrace();
                Runtime.getRuntime().halt(1);
              }
            });
    thread.setDaemon(true);
    thread.start();
  }
}
