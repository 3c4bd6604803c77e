package io.ringway.conformance.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ringway.conformance.harness.Await;
import io.ringway.conformance.harness.Child;
import io.ringway.conformance.harness.Jdk;
import io.ringway.conformance.harness.Jvm;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.Stream;

/**
 * A peer that speaks the control protocol by hand, so that it can stop after any step. Its input
 * names one step a line. It borrows only the system calls from ringway.jar, by reflection because
 * that jar is not on the compiler's class path.
 */
public final class StandIn {
  static final String NAME = "stand-in";
  static final int KERNEL_BYTES = 5000;

  private static final int HELLO = 0x52574159;
  private static final int OPEN_SESSION = 2;
  private static final int OFFER = 4;
  private static final int ACCEPT = 5;
  private static final int ADD_BELL = 7;
  private static final int RELAY_TOKEN = 1024;
  private static final int BOARDS_BYTES = 2 * 1024 * (256 + 8192);
  private static final int SWITCHES = 44;
  private static final int INVITED = 128;
  private static final int HELLO_TICKET = 24;
  private static final int HELLO_SHAPE = 36;
  private static final int ACCEPT_SLOT = 12;
  private static final int SHAPE_BYTES = 20;
  private static final long TICKET = 7;

  private final Object linux = Class.forName(os("Linux")).getMethod("load").invoke(null);
  private final List<Integer> receivedFds = new ArrayList<>();
  private Tape tape;
  private Object listener;
  private Object control;
  private boolean leads;
  private ByteBuffer peersHello;
  private ByteBuffer link;
  private ByteBuffer boards;
  private int peersSlot;

  private StandIn() throws Exception {}

  public static void main(String[] arguments) throws Exception {
    StandIn standIn = new StandIn();
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = input.readLine(); line != null; line = input.readLine()) {
      System.out.println(standIn.take(line.split(" ")));
    }
  }

  /** Connects a stand-in to the actor, and sends {@link #KERNEL_BYTES}. Returns its port. */
  static int dial(Child standIn, Actor actor) throws Exception {
    standIn.ask("dial " + actor.port());
    return (int) actor.number("accept", NAME);
  }

  static Jvm jvm() {
    return Actor.brief(Jdk.first()).ringwayOnClassPath();
  }

  /** Takes the steps, which are separated by commas. */
  static void walk(Child standIn, String steps) throws Exception {
    for (String step : steps.split(", ", -1)) {
      standIn.ask(step);
    }
  }

  private String take(String[] words) throws Exception {
    switch (words[0]) {
      case "dial" -> {
        tape = new Tape(SocketChannel.open(Puppet.loopback(Integer.parseInt(words[1]))), NAME);
        tape.write(KERNEL_BYTES);
      }
      case "bind" -> listener = call(linux, "Linux", "listen", name());
      case "meet" -> Await.until("the peer is met", () -> (control = meet()) != null);
      case "lead", "follow" -> {
        leads = words[0].equals("lead");
        peersHello = receive(HELLO);
        send(hello(2).put(shape()));
      }
      case "greet" -> send(hello(Integer.parseInt(words[1])));
      case "session" -> {
        int fd = memory(BOARDS_BYTES);
        boards = map(fd, BOARDS_BYTES);
        send(message(OPEN_SESSION), fd);
      }
      case "bell" -> {
        if (!leads) {
          receive(OPEN_SESSION);
        }
        send(message(ADD_BELL).putInt(RELAY_TOKEN), (int) call(linux, "Linux", "createEventFd"));
      }
      case "offer" -> offer(words.length > 1 ? Integer.parseInt(words[1]) : 2 * laneBytes());
      case "accepted" -> peersSlot = receive(ACCEPT).getInt(ACCEPT_SLOT);
      case "offered" -> {
        receive(OFFER);
        link = map(receivedFds.get(receivedFds.size() - 1), 2 * laneBytes());
      }
      case "accept" -> send(message(ACCEPT).putLong(TICKET).putInt(0));
      case "invite" -> link.putInt((leads ? 0 : laneBytes()) + INVITED, 1);
      case "switch" -> {
        int lane = leads ? laneBytes() : 0;
        link.putLong(lane, Long.parseLong(words[1])).putInt(lane + SWITCHES, 1);
      }
      case "ring" -> ringRelay();
      case "say" -> send(ByteBuffer.allocate(64).put(HexFormat.of().parseHex(words[1])));
      case "hear" -> receive(-1);
      default -> throw new IllegalArgumentException(words[0]);
    }
    return receivedFds.size() + " descriptors";
  }

  private Object meet() throws Exception {
    return listener != null
        ? call(listener, "ControlListener", "accept")
        : call(linux, "Linux", "connect", name());
  }

  /** The process with the lower id leads. */
  private ByteBuffer hello(int version) {
    long id = leads ? Long.MIN_VALUE : Long.MAX_VALUE;
    ByteBuffer hello = message(HELLO).putInt(version).putLong(id);
    hello.putLong(ProcessHandle.current().pid()).putLong(TICKET);
    return hello.putInt(ownEnd().compareTo(peersEnd()) < 0 ? 1 : 0);
  }

  private void offer(int bytes) throws Exception {
    int fd = memory(bytes);
    if (bytes == 2 * laneBytes()) {
      link = map(fd, bytes);
    }
    send(message(OFFER).putLong(peersHello.getLong(HELLO_TICKET)).putInt(0).put(shape()), fd);
  }

  /** Both lanes have the peer's shape. */
  private ByteBuffer shape() {
    return peersHello.slice(HELLO_SHAPE, SHAPE_BYTES);
  }

  private int laneBytes() {
    ByteBuffer shape = shape();
    int bufferBytes = shape.getInt() * shape.getInt();
    int rqDepth = shape.getInt();
    int queuesEnd = align(768 + 4 * rqDepth, 128) + 64 * shape.getInt();
    return align(align(queuesEnd, 4096) + rqDepth * bufferBytes, 4096) + shape.getInt();
  }

  private static int align(int offset, int unit) {
    return (offset + unit - 1) / unit * unit;
  }

  private String name() {
    return "ringway/1/" + String.join("-", Stream.of(ownEnd(), peersEnd()).sorted().toList());
  }

  private String ownEnd() {
    return "7f000001:" + tape.channel.socket().getLocalPort();
  }

  private String peersEnd() {
    return "7f000001:" + tape.channel.socket().getPort();
  }

  private int memory(int bytes) throws Exception {
    return (int)
        call(
            linux,
            "Linux",
            "createSealedMemory",
            bytes == BOARDS_BYTES ? "ringway-bells" : "ringway-link",
            (long) bytes);
  }

  private ByteBuffer map(int fd, int bytes) throws Exception {
    return (ByteBuffer) call(call(linux, "Linux", "map", fd, bytes), "Mapping", "buffer");
  }

  /** As the leader, makes the follower look at the link. */
  private void ringRelay() throws Exception {
    boards.putLong(BOARDS_BYTES / 2 + 256, 1L << peersSlot).putLong(BOARDS_BYTES / 2 + 8, 1);
    call(linux, "Linux", "signalEventFd", receivedFds.get(0));
  }

  private static ByteBuffer message(int type) {
    return ByteBuffer.allocate(64).putInt(type);
  }

  private void send(ByteBuffer message, int... fds) throws Exception {
    call(control, "ControlSocket", "send", message.clear(), fds);
  }

  /** Skips to a message of this type, or to the socket's end. */
  private ByteBuffer receive(int type) throws Exception {
    ByteBuffer message = ByteBuffer.allocate(64);
    IntConsumer keep = receivedFds::add;
    Await.until(
        "message " + type + " comes",
        () -> {
          int count = (int) call(control, "ControlSocket", "receive", message.clear(), keep);
          return count < 0 ? type < 0 : count > 0 && message.getInt(0) == type;
        });
    return message.clear();
  }

  private static Object call(Object target, String type, String name, Object... arguments)
      throws Exception {
    for (Method method : Class.forName(os(type)).getMethods()) {
      if (method.getName().equals(name) && method.getParameterCount() == arguments.length) {
        return method.invoke(target, arguments);
      }
    }
    throw new NoSuchMethodException(name);
  }

  private static String os(String type) {
    return "io.ringway.internal.os." + type;
  }
}
